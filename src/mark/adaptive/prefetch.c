#include "mark/adaptive/prefetch.h"

const char prefetch_gear[] = "prefetch";

enum {
  /* Below this a frontier tops itself up from the deque. */
  REFILL_BELOW = 64,
  /* Nobody tells a drain that thieves are waiting, so it keeps only what prefetching needs. */
  DRAIN_LIMIT = 2 * PREFETCH_DISTANCE,
};

typedef void (*BeforeScan)(Worker *, Object *);

ALWAYS_INLINE bool gather_batch(Frontier *frontier, Targets *targets, BeforeScan before_scan) {
  if (!before_scan) return frontier_gather(frontier, targets);
  before_scan(frontier->worker, *frontier->head);
  return false;
}

/* Fills `targets` afresh. Returns the number of objects and targets that it read. */
ALWAYS_INLINE size_t gather(Frontier *frontier, Targets *targets, BeforeScan before_scan) {
  targets->count = 0;
  Slots slots = frontier_refill(frontier, REFILL_BELOW, RANGE_MIN_SLOTS);
  size_t before = frontier_size(frontier);
  if (slots.count == 0 && before > 0 && !gather_batch(frontier, targets, before_scan))
    slots = frontier_take_large(frontier, RANGE_MIN_SLOTS);
  if (slots.count == 0) return before - frontier_size(frontier) + targets->count;
  frontier->kernels->gather_slots(slots, targets);
  return 1 + slots.count;
}

/* Every target is written to the tail, which moves on by this much: there is no branch to miss. */
ALWAYS_INLINE size_t turns_gray(HeapView heap, const Object *target, bool was_white) {
  return (size_t)was_white & (size_t)!is_leaf(heap, target);
}

size_t prefetch_alone(Frontier *frontier, size_t budget) {
  HeapView heap = frontier->heap;
  Targets targets;
  size_t done = 0;
  while (done < budget && frontier_has_work(frontier)) {
    done += gather(frontier, &targets, NULL);
    Object **tail = frontier->tail;
    for (size_t i = 0, count = targets.count; i < count; i++) {
      Object *target = *tail = targets.objects[i];
      tail += turns_gray(heap, target, bitmap_set(heap.marks, granule_of(heap, target)));
    }
    frontier->tail = tail;
    frontier_settle(frontier);
  }
  return done;
}

/* A mark is often in another core's cache, and an atomic would wait there for it. */
ALWAYS_INLINE void prefetch_marks(const Frontier *frontier, Targets *targets) {
  HeapView heap = frontier->heap;
  Worker *worker = frontier->worker;
  size_t kept = 0;
  for (size_t i = 0, count = targets->count; i < count; i++) {
    Object *target = targets->objects[kept] = targets->objects[i];
    kept += !worker_seen_lately(worker, target);
  }
  targets->count = kept;
  for (size_t i = 0; i < kept; i++) prefetch_mark(heap, targets->objects[i]);
}

ALWAYS_INLINE void shade_atomically(Frontier *frontier, Targets *targets) {
  HeapView heap = frontier->heap;
  size_t white = 0;
  for (size_t i = 0, count = targets->count; i < count; i++) {
    Object *target = targets->objects[white] = targets->objects[i];
    white += !is_marked(heap, target);
  }
  Object **tail = frontier->tail;
  for (size_t i = 0; i < white; i++) {
    Object *target = *tail = targets->objects[i];
    tail += turns_gray(heap, target, bitmap_set_atomic(heap.marks, granule_of(heap, target)));
  }
  frontier->tail = tail;
  targets->count = 0;
  frontier_settle(frontier);
}

/* One batch's marks are fetched while the batch before it is shaded. */
ALWAYS_INLINE size_t prefetch_shared(Frontier *frontier, size_t budget, BeforeScan before_scan) {
  Targets batches[2];
  unsigned older = 0;
  batches[older].count = 0;
  size_t done = 0;
  for (; done < budget && (batches[older].count > 0 || frontier_has_work(frontier)); older ^= 1) {
    done += gather(frontier, &batches[older ^ 1], before_scan);
    prefetch_marks(frontier, &batches[older ^ 1]);
    shade_atomically(frontier, &batches[older]);
  }
  shade_atomically(frontier, &batches[older]);
  return done;
}

size_t prefetch_together(Frontier *frontier, size_t budget) {
  return prefetch_shared(frontier, budget, NULL);
}

size_t prefetch_drain(Worker *worker, size_t budget, BeforeScan before_scan) {
  Object *buffer[FRONTIER_BUFFER(DRAIN_LIMIT)];
  Frontier frontier = frontier_in(buffer, DRAIN_LIMIT, worker, &portable_kernels);
  size_t done = before_scan ? prefetch_shared(&frontier, budget, before_scan)
                            : prefetch_together(&frontier, budget);
  frontier_spill(&frontier, 0);
  return done;
}
