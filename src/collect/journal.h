/* A record of what some of a program's steps do to the heap, from which they can be undone. */
#pragma once

#include "collect/mutator.h"

/* A load or a store. */
typedef struct {
  Object *source; /* nullptr for a global root */
  Slot *slot;
  Object *before, *after;
} Touch;

typedef struct {
  Touch *touches;
  size_t count, capacity;
  /* The objects that the steps allocated, in order. Later rehearsals use them again. */
  Object **stock;
  size_t stock_used, stock_count, stock_capacity;
  bool failed;
  Error *error;
} Journal;

/* Takes the steps with no barrier, and records them in place of the last. Start with zeros. */
bool journal_rehearse(Journal *journal, Mutator *mutator, size_t steps, Error *error);
void journal_free(Journal *journal);
