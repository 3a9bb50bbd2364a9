#include "collect/pass.h"

/* 1 MiB of heap: threads seldom meet at the counter, and still finish close together. */
enum { MARKER_BATCH = 32 };

/* Word by word, because a card barrier goes on storing to its table. */
static void clear_chunk(Agent *agent, size_t chunk) {
  const Collector *collector = agent->collector;
  heap_clear_chunk(collector->heap, chunk);
  size_t words = collector->barrier->table_bytes_per_chunk / sizeof(uint64_t);
  for (size_t word = chunk * words; word < (chunk + 1) * words; word++)
    word_store((uint64_t *)agent->table + word, 0);
}

static void sweep_chunk(Agent *agent, size_t chunk) {
  heap_sweep_chunk(&agent->cache, chunk);
  agent_report(agent);
}

void pass_open(Collector *collector, PassKind kind) {
  Pass *pass = &collector->pass;
  pass->visit = kind == PASS_CLEAR   ? clear_chunk
                : kind == PASS_SWEEP ? sweep_chunk
                                     : collector->barrier->rescan;
  pass->chunks = heap_chunks(collector->heap);
  if (kind == PASS_RESCAN) pass->chunks.count = pass->chunks.with_slots;
  pacer_plan_chunks(&collector->pacer, pass->chunks.count, kind == PASS_SWEEP);
  atomic_store_explicit(&pass->unfinished, pass->chunks.count, memory_order_relaxed);
  /* Release: whoever claims a chunk sees all of the above. */
  atomic_store_explicit(&pass->unclaimed, pass->chunks.count, memory_order_release);
}

/* From the top down: the newest memory holds the most garbage, so a sweep makes room at once. */
bool pass_help(Agent *agent, size_t most) {
  Pass *pass = &agent->collector->pass;
  size_t end = atomic_load_explicit(&pass->unclaimed, memory_order_relaxed), count;
  do {
    if ((count = MIN(most, end)) == 0) return false;
  } while (!atomic_compare_exchange_weak_explicit(&pass->unclaimed, &end, end - count,
                                                  memory_order_acquire, memory_order_relaxed));
  for (size_t i = 1; i <= count; i++) pass->visit(agent, chunks_at(pass->chunks, end - i));
  agent_publish(agent);
  schedule_credit(&agent->collector->pacer.chunks, count);
  /* Release: pairs with pass_is_finished. */
  atomic_fetch_sub_explicit(&pass->unfinished, count, memory_order_release);
  return true;
}

static void help_to_the_end(void *context, unsigned member) {
  Collector *collector = context;
  while (pass_help(&collector->markers[member], MARKER_BATCH)) continue;
}

void pass_run(Collector *collector) {
  team_open(collector->marking->team, help_to_the_end, collector);
  help_to_the_end(collector, 0);
  team_close(collector->marking->team);
}

bool pass_is_finished(const Collector *collector) {
  return atomic_load_explicit(&collector->pass.unfinished, memory_order_acquire) == 0;
}
