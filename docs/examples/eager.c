/* An insertion barrier that also shades what the stored object refers to, while it is in cache. */
#include "barrier/barriers.h"
#include "mutator/loop.h"

static Parameter ahead = {"shade-ahead", "slots of the stored object to shade too", 2, 0, 64, true};
static Counter slots_read = {"slots_read_ahead", "slots that the barrier read"};

static NEVER_INLINE void shade_with_targets(Mutator *mutator, Object *value) {
  mutator_shade(mutator, value);
  uint32_t count = value ? MIN(value->slot_count, (uint32_t)ahead.value) : 0;
  for (uint32_t i = 0; i < count; i++) mutator_shade(mutator, slot_load(&value->slots[i]));
  counter_add(&slots_read, mutator->index, count);
}

ALWAYS_INLINE void eager_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  slot_store(slot, value);
  if (unlikely(mutator->marking)) shade_with_targets(mutator, value);
}

extern const Barrier eager_barrier;

LOOP_INSTANCE static size_t eager_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, eager_barrier.access);
}

const Barrier eager_barrier = {
    {"eager", "shade the new target and its first targets", (Parameter *const[]){&ahead, nullptr},
     (Counter *const[]){&slots_read, nullptr}},
    {plain_load, eager_store, eager_store, plain_allocate},
    eager_run,
    INVARIANT_STRONG,
    STACKS_AT_START_AND_END,
};
