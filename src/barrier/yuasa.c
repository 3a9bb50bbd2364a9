/* Deletion barrier (Yuasa, 1990): whatever was reachable when marking began gets marked.
 * Racing stores may both shade the same old target. The one in between needs no shading: it was
 * stored during marking, so it is new or has its own path in the snapshot. */
#include "barrier/barriers.h"
#include "mutator/loop.h"

ALWAYS_INLINE void yuasa_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  if (unlikely(mutator->marking)) mutator_shade(mutator, slot_load(slot));
  slot_store(slot, value);
}

LOOP_INSTANCE static size_t yuasa_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, yuasa_barrier.access);
}

const Barrier yuasa_barrier = {
    {"yuasa", "shade the overwritten target", buffer_parameters},
    {plain_load, yuasa_store, plain_store, plain_allocate},
    yuasa_run,
    INVARIANT_WEAK,
    STACKS_AT_START,
};
