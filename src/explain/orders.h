/* Tries every interleaving of the collector's moves with the mutator's steps, breadth first, and
 * visits each state of the heap once.
 *
 * The mutator keeps its own order, and the marker takes the oldest gray object. Marking may start
 * after any step, and may end whenever nothing is gray. */
#pragma once

#include "explain/stage.h"

/* The moves of a cycle up to its final pause. */
typedef struct {
  MoveKind *moves; /* for free() */
  size_t count;
} Order;

typedef struct {
  size_t states;
  Order losing; /* a shortest order that loses an object; `moves` is nullptr if none does */
} Search;

/* Fails, with no verdict, if there are more than `most_states` or they take over 1 GB. */
bool orders_search(const Setting *setting, size_t most_states, Search *search, Error *error);
