/* Coloured references that heal themselves on load, as in ZGC. The start pause makes every colour
 * in the heap bad. Whoever loads a bad reference shades its target and writes it back good, so a
 * mutator never holds a white object that the marker is not about to shade. */
#include "barrier/barriers.h"
#include "mark/markers/chase_lev.h"
#include "mutator/loop.h"

/* If this fails, the slot has been healed or overwritten, and is good either way. Release: as for
 * any store of a reference. */
static inline Object *heal(Slot *slot, Object *reference, uintptr_t good_colour) {
  Object *target = without_colour(reference);
  __atomic_compare_exchange_n(slot, &reference, with_colour(target, good_colour), false,
                              __ATOMIC_RELEASE, __ATOMIC_RELAXED);
  return target;
}

static NEVER_INLINE Object *load_slowly(Mutator *mutator, Slot *slot, Object *reference) {
  mutator->operations.slow_paths++;
  agent_shade(&mutator->agent, without_colour(reference));
  return heal(slot, reference, mutator->good_colour);
}

ALWAYS_INLINE Object *load_load(Mutator *mutator, Object *, Slot *slot) {
  Object *reference = slot_load(slot);
  if (unlikely((uintptr_t)reference & mutator->bad_colour))
    return load_slowly(mutator, slot, reference);
  return without_colour(reference);
}

/* Null stays 0, with no branch. */
ALWAYS_INLINE void load_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  slot_store(
      slot, (Object *)((uintptr_t)value | (mutator->good_colour & -(uintptr_t)(value != nullptr))));
}

ALWAYS_INLINE Object *load_read_slot(Worker *worker, Slot *slot) {
  uintptr_t good_colour = collector_of(worker)->good_colour;
  Object *reference = slot_load(slot);
  if ((uintptr_t)reference & (good_colour ^ COLOURS)) return heal(slot, reference, good_colour);
  return without_colour(reference);
}

static size_t load_drain(Worker *worker, size_t budget) {
  return chase_lev_drain(worker, budget, (ScanPolicy){.read_slot = load_read_slot});
}

LOOP_INSTANCE static size_t load_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, load_barrier.access);
}

const Barrier load_barrier = {
    {"load", "coloured references that heal themselves on load (ZGC)", buffer_parameters},
    {load_load, load_store, load_store, plain_allocate},
    load_run,
    INVARIANT_STRONG,
    STACKS_AT_START,
    .read_slot = load_read_slot,
    .drain = load_drain,
};
