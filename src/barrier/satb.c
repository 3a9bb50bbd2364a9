/* Snapshot at the beginning, as in G1: a deletion barrier that only logs the overwritten target.
 * The marks are tested when the log is full, many at a time, so that their misses overlap. */
#include "barrier/barriers.h"
#include "mutator/loop.h"

static NEVER_INLINE void satb_flush(Mutator *mutator) {
  for (size_t i = 0; i < mutator->logged; i++) agent_shade(&mutator->agent, mutator->log[i]);
  mutator->logged = 0;
  agent_publish(&mutator->agent);
}

ALWAYS_INLINE void satb_log(Mutator *mutator, Object *overwritten) {
  if (!overwritten) return;
  mutator->operations.slow_paths++;
  mutator->log[mutator->logged++] = overwritten;
  if (unlikely(mutator->logged == mutator->agent.buffer_entries)) satb_flush(mutator);
}

ALWAYS_INLINE void satb_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  if (unlikely(mutator->marking)) satb_log(mutator, slot_load(slot));
  slot_store(slot, value);
}

LOOP_INSTANCE static size_t satb_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, satb_barrier.access);
}

const Barrier satb_barrier = {
    {"satb", "log the overwritten target in a thread-local buffer (G1)", buffer_parameters},
    {plain_load, satb_store, plain_store, plain_allocate},
    satb_run,
    INVARIANT_WEAK,
    STACKS_AT_START,
    .flush = satb_flush,
};
