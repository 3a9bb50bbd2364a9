/* Allocates and drops objects at a steady live size. Each new cell takes the place of the oldest in
 * a ring, and cells refer to objects that the walk comes by. The workload's graph is only read. */
#pragma once

#include "mutator/steps.h"

/* The ring is an array of arrays, 4,096 cells in all. */
enum { RING_FANOUT = 64, RING_CELLS = RING_FANOUT * RING_FANOUT };
enum { STACK_RING = WALKERS, NOTE_OLDEST = FIRST_FREE_NOTE };

static inline bool churn_prepare(Mutator *mutator) {
  mutator->state.depth = STACK_RING + 1;
  Object *ring = mutator->state.stack[STACK_RING] = plain_allocate(mutator, RING_FANOUT);
  if (!ring) return false;
  for (size_t i = 0; i < RING_FANOUT; i++)
    if (!(ring->slots[i] = plain_allocate(mutator, RING_FANOUT))) return false;
  for (size_t i = 0; i < RING_CELLS; i++)
    if (!(ring->slots[i / RING_FANOUT]->slots[i % RING_FANOUT] =
              plain_allocate(mutator, CELL_SLOTS)))
      return false;
  return true;
}

ALWAYS_INLINE Object *ring_array(Mutator *mutator, Access access, size_t place) {
  return load(mutator, access, mutator->state.stack[STACK_RING], place / RING_FANOUT);
}

ALWAYS_INLINE void churn_store(Mutator *mutator, Access access, Hop hop) {
  size_t place = choose(mutator, RING_CELLS);
  Object *cell = load(mutator, access, ring_array(mutator, access, place), place % RING_FANOUT);
  store(mutator, access, cell, 0, hop.target);
}

ALWAYS_INLINE void churn_allocate(Mutator *mutator, Access access, Hop hop) {
  size_t place = mutator->state.notes[NOTE_OLDEST]++ % RING_CELLS;
  Object *cell = new_cell(mutator, access, hop.source);
  if (cell) store(mutator, access, ring_array(mutator, access, place), place % RING_FANOUT, cell);
}

static const Behaviour churn_behaviour = {any_root, churn_store, churn_allocate};
