/* A thread's means to do the collector's work outside a marker's loop: shading and sweeping.
 * Every mutator and every marker thread has one. */
#pragma once

#include "collect/barrier.h"
#include "collect/settings.h"

struct Agent {
  alignas(CACHE_LINE) HeapView heap;
  uint8_t *table; /* the barrier's side table */
  Collector *collector;
  Worker *worker;
  AllocationCache cache;
  const Object *last_found; /* spares a barrier's rescan the search for one huge array's start */
  size_t gray_count, buffer_entries;
  Gray grays[MAX_BUFFER_ENTRIES]; /* hidden from the markers until they are published */
};

bool agent_create(Agent *agent, Collector *collector, Worker *worker, Error *error);
void agent_destroy(Agent *agent);

/* Queues a marked object to be scanned. */
void agent_push(Agent *agent, const Object *object);
/* Moves the queue to the pool. */
void agent_publish(Agent *agent);

/* The slow path of agent_shade. */
void agent_shade_white(Agent *agent, const Object *object);

/* Turns a white object gray, or black if it is a leaf. Returns whether it looked white. */
static inline bool agent_shade(Agent *agent, const Object *object) {
  if (!object || is_marked(agent->heap, object)) return false;
  agent_shade_white(agent, object);
  return true;
}

/* Tells the pacer what the agent has allocated and freed since the last time. */
void agent_report(Agent *agent);
