#include "collect/collector.h"

bool agent_create(Agent *agent, Collector *collector, Worker *worker, Error *error) {
  agent->heap = heap_view(collector->heap);
  agent->table = collector->table;
  agent->collector = collector;
  agent->worker = worker;
  agent->buffer_entries = (size_t)barrier_buffer.value;
  pages_touch(agent->grays, agent->buffer_entries * sizeof(Gray));
  return heap_cache_open(collector->heap, &agent->cache, error);
}

void agent_destroy(Agent *agent) { heap_cache_close(&agent->cache); }

void agent_publish(Agent *agent) {
  pool_put(&agent->collector->marking->pool, agent->grays, agent->gray_count);
  agent->gray_count = 0;
}

void agent_push(Agent *agent, const Object *object) {
  agent->grays[agent->gray_count++] = gray_of(object);
  if (agent->gray_count == agent->buffer_entries) agent_publish(agent);
}

void agent_shade_white(Agent *agent, const Object *object) {
  if (try_mark(agent->heap, object) && !is_leaf(agent->heap, object)) agent_push(agent, object);
}

void agent_report(Agent *agent) {
  AllocationCache *cache = &agent->cache;
  pacer_count(&agent->collector->pacer, cache->taken_bytes, cache->returned_bytes);
  cache->taken_bytes = cache->returned_bytes = 0;
}
