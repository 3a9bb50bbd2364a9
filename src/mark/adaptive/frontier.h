/* One worker's private gray objects, oldest first, with the next few being prefetched.
 * Ranges, and whatever does not fit or is meant for others, are in the worker's deque. */
#pragma once

#include <string.h>

#include "mark/adaptive/kernels.h"
#include "mark/adaptive/pace.h"
#include "mark/marking.h"

enum {
  /* The rest stays in the deque, for thieves. */
  REFILL_BELOW = 64,
  /* What a step may add beyond the frontier's limit. */
  FRONTIER_SLACK = 2 * RANGE_MIN_SLOTS + HARVEST_SLACK,
};

/* The length of the buffer for a frontier that holds `limit` objects. */
#define FRONTIER_BUFFER(limit) (2 * ((size_t)(limit) + FRONTIER_SLACK))

typedef struct {
  Object **head, **fetched, **tail, **buffer;
  size_t limit;
  Worker *worker;
  HeapView heap;
  uint64_t deferred_slots; /* of large objects that went to the deque as ranges */
  size_t refill_below;     /* at this size it tops itself up from the deque */
  Pace pace;
} Frontier;

static inline Frontier frontier_in(Object **buffer, size_t limit, Worker *worker) {
  return (Frontier){buffer,
                    buffer,
                    buffer,
                    buffer,
                    limit,
                    worker,
                    heap_view(worker->marking->heap),
                    .refill_below = REFILL_BELOW};
}

static inline size_t frontier_size(const Frontier *frontier) {
  return (size_t)(frontier->tail - frontier->head);
}

static inline size_t frontier_width(const Frontier *frontier) {
  return frontier_size(frontier) + deque_size(&frontier->worker->deque);
}

/* Moves the newest objects to the deque, until `keep` are left. */
static inline void frontier_spill(Frontier *frontier, size_t keep) {
  while (frontier_size(frontier) > keep)
    deque_push(&frontier->worker->deque, gray_of(*--frontier->tail));
  frontier->fetched = MIN(frontier->fetched, frontier->tail);
}

/* Call it after adding at most FRONTIER_SLACK objects. Prefetches, and makes room for as many. */
ALWAYS_INLINE void frontier_settle(Frontier *frontier) {
  if (unlikely(frontier_size(frontier) > frontier->limit))
    frontier_spill(frontier, frontier->limit);
  size_t size = frontier_size(frontier), spent = (size_t)(frontier->head - frontier->buffer);
  Object **next = MAX(frontier->fetched, frontier->head),
         **end = frontier->head + MIN(size, PREFETCH_DISTANCE);
  for (; next < end; next++) __builtin_prefetch(*next);
  frontier->fetched = next;
  /* Sliding back keeps the buffer in cache, and copies each object less than once. */
  if (likely(spent < MAX(size, FRONTIER_SLACK))) return;
  memcpy(frontier->buffer, frontier->head, size * sizeof(Object *));
  frontier->head -= spent;
  frontier->fetched -= spent;
  frontier->tail -= spent;
}

/* Takes the oldest object, and returns its first `keep` slots or fewer; the rest become ranges. */
static inline Slots frontier_take_large(Frontier *frontier, size_t keep) {
  Slots all = gray_slots(gray_of(*frontier->head++));
  Slots kept = deque_push_beyond(&frontier->worker->deque, all, keep);
  frontier->deferred_slots += all.count - kept.count;
  frontier->worker->stats.scanned_objects++;
  return kept;
}

/* Moves objects from the deque until there are `enough`, or until it comes to a range: then it
 * returns the first `keep` slots of that or fewer, for the caller to scan. */
static inline Slots frontier_refill(Frontier *frontier, size_t enough, size_t keep) {
  Deque *deque = &frontier->worker->deque;
  for (Gray gray; frontier_size(frontier) < enough && (gray = deque_pop(deque));) {
    if (gray_is_range(gray)) return deque_push_beyond(deque, gray_slots(gray), keep);
    *frontier->tail++ = (Object *)gray;
  }
  return (Slots){};
}

static inline bool frontier_has_work(const Frontier *frontier) {
  return frontier->head != frontier->tail || deque_size(&frontier->worker->deque) > 0;
}
