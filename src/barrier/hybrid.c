/* Deletion and insertion together, as in Go. No pause scans a stack: shading the new target covers
 * what an unscanned stack stores, and shading the old one covers what a scanned stack takes. */
#include "barrier/barriers.h"
#include "mutator/loop.h"

ALWAYS_INLINE void hybrid_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  if (unlikely(mutator->marking)) {
    mutator_shade(mutator, slot_load(slot));
    mutator_shade(mutator, value);
  }
  slot_store(slot, value);
}

LOOP_INSTANCE static size_t hybrid_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, hybrid_barrier.access);
}

const Barrier hybrid_barrier = {
    {"hybrid", "shade both targets; each stack is scanned once, at its own handshake (Go)",
     buffer_parameters},
    {plain_load, hybrid_store, hybrid_store, plain_allocate},
    hybrid_run,
    INVARIANT_WEAK,
    STACKS_AT_HANDSHAKE,
};
