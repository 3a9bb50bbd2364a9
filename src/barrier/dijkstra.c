/* Insertion barrier (Dijkstra and others, 1978), as in V8: a stored reference is never white.
 * Stacks have no barrier, so the final pause scans them again. */
#include "barrier/barriers.h"
#include "mutator/loop.h"

ALWAYS_INLINE void dijkstra_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  slot_store(slot, value);
  if (unlikely(mutator->marking)) mutator_shade(mutator, value);
}

LOOP_INSTANCE static size_t dijkstra_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, dijkstra_barrier.access);
}

const Barrier dijkstra_barrier = {
    {"dijkstra", "shade the new target (V8)", buffer_parameters},
    {plain_load, dijkstra_store, dijkstra_store, plain_allocate},
    dijkstra_run,
    INVARIANT_STRONG,
    STACKS_AT_START_AND_END,
};
