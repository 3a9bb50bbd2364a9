#include "collect/collector.h"

bool mutator_create(Mutator *mutator, Collector *collector, unsigned index, Error *error) {
  Marking *marking = collector->marking;
  mutator->index = index;
  mutator->card_base =
      (uintptr_t)collector->table - ((uintptr_t)heap_view(collector->heap).base >> CARD_SHIFT);
  pages_touch(mutator->log, (size_t)barrier_buffer.value * sizeof(Object *));
  return agent_create(&mutator->agent, collector, &mutator->guest, error) &&
         guest_create(&mutator->guest, marking, marking->options.threads + index, error) &&
         pause_log_create(&mutator->pauses, error);
}

void mutator_destroy(Mutator *mutator) {
  agent_destroy(&mutator->agent);
  deque_destroy(&mutator->guest.deque);
  pause_log_destroy(&mutator->pauses);
}

Object *plain_allocate(Mutator *mutator, uint32_t slot_count) {
  AllocationCache *cache = &mutator->agent.cache;
  size_t bytes = sizeof(Object) + slot_count * sizeof(Slot);
  Object *object = mutator->stock ? *mutator->stock++ : heap_allocate(cache, slot_count, bytes);
  if (unlikely(!object)) {
    collector_fail(mutator->agent.collector, &(Error){"the heap has no room for a new object"});
    mutator->credit_bytes = -1;
    return nullptr;
  }
  heap_publish(cache, object);
  mutator->credit_bytes -= (int64_t)bytes;
  return object;
}

MutatorSample mutator_sample(unsigned index, MutatorPhase phase, Operations operations) {
  return (MutatorSample){index,
                         phase,
                         operations.loads,
                         operations.stores,
                         operations.allocations,
                         operations.slow_paths,
                         .baseline_ns = UNMEASURED,
                         .collector_cpu_ns = UNMEASURED};
}
