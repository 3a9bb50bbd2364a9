/* Incremental update (Steele, 1975): a black object that gains a white target turns gray again.
 * One mark bit cannot tell gray from black, so the table has a second bit for each granule. */
#include "barrier/barriers.h"
#include "mark/markers/chase_lev.h"
#include "mutator/loop.h"

static inline uint64_t *black_bits(uint8_t *table) { return (uint64_t *)table; }

ALWAYS_INLINE void steele_before_scan(Worker *worker, Object *object) {
  const Collector *collector = collector_of(worker);
  bitmap_set_atomic(black_bits(collector->table), granule_of(heap_view(collector->heap), object));
  /* Pairs with the fence in steele_regray: the scan sees the store, or the mutator sees black. */
  atomic_thread_fence(memory_order_seq_cst);
}

static NEVER_INLINE void steele_regray(Mutator *mutator, Object *source) {
  Agent *agent = &mutator->agent;
  size_t granule = granule_of(agent->heap, source);
  uint64_t *word = &black_bits(agent->table)[granule / WORD_BITS], mask = bit_mask(granule);
  atomic_thread_fence(memory_order_seq_cst);
  /* Relaxed: whoever clears the bit queues the object, and its next scan starts with the fence. */
  if (!(word_load(word) & mask) || !(__atomic_fetch_and(word, ~mask, __ATOMIC_RELAXED) & mask))
    return;
  mutator->operations.slow_paths++;
  agent_push(agent, source);
}

ALWAYS_INLINE void steele_store(Mutator *mutator, Object *source, Slot *slot, Object *value) {
  slot_store(slot, value);
  if (likely(!mutator->marking)) return;
  if (value && !is_marked(mutator->agent.heap, value)) steele_regray(mutator, source);
}

ALWAYS_INLINE Object *steele_allocate(Mutator *mutator, uint32_t slot_count) {
  Object *object = plain_allocate(mutator, slot_count);
  if (unlikely(mutator->marking) && object)
    bitmap_set_atomic(black_bits(mutator->agent.table), granule_of(mutator->agent.heap, object));
  return object;
}

static size_t steele_drain(Worker *worker, size_t budget) {
  return chase_lev_drain(worker, budget, (ScanPolicy){.before_scan = steele_before_scan});
}

LOOP_INSTANCE static size_t steele_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, steele_barrier.access);
}

const Barrier steele_barrier = {
    {"steele", "turn the source gray again (incremental update)", buffer_parameters},
    {plain_load, steele_store, steele_store, steele_allocate},
    steele_run,
    INVARIANT_STRONG,
    STACKS_AT_START_AND_END,
    .table_bytes_per_chunk = CHUNK_WORDS * sizeof(uint64_t),
    .before_scan = steele_before_scan,
    .drain = steele_drain,
};
