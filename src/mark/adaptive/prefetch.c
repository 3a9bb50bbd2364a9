#include "mark/adaptive/prefetch.h"

const char prefetch_gear[] = "prefetch";

enum {
  /* Nobody tells a drain that thieves are waiting, so it keeps only what prefetching needs. */
  DRAIN_LIMIT = 2 * PREFETCH_DISTANCE,
  /* Targets whose marks are on their way, often from another core's cache. */
  MARK_DISTANCE = 32,
  /* In a frontier this narrow, no object arrives before its turn. */
  FEW_ARRIVED = 8,
  /* Of an object's slots, about those in its first line. */
  SLOTS_AHEAD = 8,
  /* A power of two with room for those and a range's targets. */
  UNSHADED_CAPACITY = 2 * RANGE_MIN_SLOTS,
  /* Objects and slots between two visits to frontier_settle: within its slack. */
  LAP_WORK = 512,
};

typedef void (*BeforeScan)(Worker *, Object *);

typedef enum {
  SHADE_CACHED, /* alone, with marks that mostly stay in the cache */
  SHADE_ALONE,
  SHADE_ATOMICALLY,
} Shading;

/* A queue of targets. Its entries are kept apart so that the indices can live in registers. */
typedef struct {
  Object **entries;
  size_t head, tail;
} Unshaded;

ALWAYS_INLINE void read_slots(Worker *worker, HeapView heap, Slots slots, Unshaded *unshaded) {
  for (size_t i = 0; i < slots.count; i++) {
    Object *target = slot_load(&slots.first[i]);
    if (!target || worker_seen_lately(worker, target)) continue;
    prefetch_mark(heap, target);
    unshaded->entries[unshaded->tail++ % UNSHADED_CAPACITY] = target;
  }
}

/* How many targets may wait for their marks. One that waits is not on its way from memory, so a
 * narrow frontier can spare few. */
static inline size_t may_wait(size_t width) { return MIN(width / 4, MARK_DISTANCE); }

/* For an object that has arrived and is not yet due. */
ALWAYS_INLINE void prefetch_marks_ahead(HeapView heap, Object *const *gray, size_t width) {
  if (width <= FEW_ARRIVED) return;
  const Object *object = gray[may_wait(width)];
  for (size_t i = 0; i < MIN(object->slot_count, SLOTS_AHEAD); i++)
    if (object->slots[i]) prefetch_mark(heap, object->slots[i]);
}

/* Another program may push even a small bitmap out of the cache. Asking for all marks would cost
 * a tenth when none does; one an object costs next to nothing. */
ALWAYS_INLINE void prefetch_last_mark_ahead(HeapView heap, Object *const *gray, size_t width) {
  if (width <= PREFETCH_DISTANCE) return;
  const Object *object = gray[MARK_DISTANCE], *target = object->slots[object->slot_count - 1];
  if (target) prefetch_mark(heap, target);
}

/* This and the next two return the frontier's new tail. */
ALWAYS_INLINE Object **shade(HeapView heap, Object *target, Object **tail, Shading shading) {
  *tail = target;
  bool was_white = shading == SHADE_ATOMICALLY ? try_mark(heap, target)
                                               : bitmap_set(heap.marks, granule_of(heap, target));
  return tail + ((size_t)was_white & (size_t)!is_leaf(heap, target));
}

ALWAYS_INLINE Object **shade_down_to(HeapView heap, Unshaded *unshaded, size_t left, Object **tail,
                                     Shading shading) {
  while (unshaded->tail - unshaded->head > left)
    tail = shade(heap, unshaded->entries[unshaded->head++ % UNSHADED_CAPACITY], tail, shading);
  return tail;
}

ALWAYS_INLINE Object **shade_at_once(Worker *worker, HeapView heap, Slots slots, Object **tail) {
  for (size_t i = 0; i < slots.count; i++) {
    Object *target = slots.first[i];
    if (target && !worker_seen_lately(worker, target))
      tail = shade(heap, target, tail, SHADE_ALONE);
  }
  return tail;
}

/* One object in, one out: misses that are asked for at an even pace overlap with the work, where a
 * burst of them stalls it. Stops before a large object. Returns how much it read. */
ALWAYS_INLINE size_t scan_lap(Frontier *frontier, Unshaded *unshaded, size_t budget,
                              Shading shading, BeforeScan before_scan) {
  Worker *worker = frontier->worker;
  HeapView heap = frontier->heap;
  Object **head = frontier->head, **fetched = frontier->fetched, **tail = frontier->tail;
  size_t done = 0;
  while (done < budget && head < tail && likely((*head)->slot_count <= RANGE_MIN_SLOTS)) {
    Object *object = *head++;
    if (before_scan) before_scan(worker, object);
    done += 1 + object->slot_count;
    Slots slots = {object->slots, object->slot_count};
    if (shading != SHADE_ATOMICALLY) {
      if (shading == SHADE_CACHED) prefetch_last_mark_ahead(heap, head, (size_t)(tail - head));
      if (shading == SHADE_ALONE) prefetch_marks_ahead(heap, head, (size_t)(tail - head));
      tail = shade_at_once(worker, heap, slots, tail);
    } else {
      read_slots(worker, heap, slots, unshaded);
      tail = shade_down_to(heap, unshaded, may_wait((size_t)(tail - head)), tail, shading);
    }
    while (fetched < tail && fetched < head + PREFETCH_DISTANCE) __builtin_prefetch(*fetched++);
  }
  worker->stats.scanned_objects += (size_t)(head - frontier->head);
  frontier->head = head;
  frontier->fetched = fetched;
  frontier->tail = tail;
  return done;
}

/* The next range or large object, if one is due; otherwise no slots. */
ALWAYS_INLINE Slots next_piece(Frontier *frontier, BeforeScan before_scan) {
  Slots range = frontier_refill(frontier, frontier->refill_below, RANGE_MIN_SLOTS);
  frontier_settle(frontier);
  if (range.count > 0 || frontier_size(frontier) == 0 ||
      (*frontier->head)->slot_count <= RANGE_MIN_SLOTS)
    return range;
  if (before_scan) before_scan(frontier->worker, *frontier->head);
  return frontier_take_large(frontier, RANGE_MIN_SLOTS);
}

ALWAYS_INLINE size_t prefetch_loop(Frontier *frontier, size_t budget, Shading shading,
                                   BeforeScan before_scan) {
  Object *entries[UNSHADED_CAPACITY];
  Unshaded unshaded = {entries};
  size_t done = 0;
  /* An empty frontier leaves nothing unshaded, and neither does the end of the budget. */
  while (done < budget && frontier_has_work(frontier)) {
    Slots piece = next_piece(frontier, before_scan);
    read_slots(frontier->worker, frontier->heap, piece, &unshaded);
    done += piece.count
                ? piece.count
                : scan_lap(frontier, &unshaded, MIN(budget - done, LAP_WORK), shading, before_scan);
    size_t left = done < budget ? may_wait(frontier_size(frontier)) : 0;
    frontier->tail = shade_down_to(frontier->heap, &unshaded, left, frontier->tail, shading);
    frontier_settle(frontier);
  }
  return done;
}

size_t prefetch_alone(Frontier *frontier, size_t budget, bool marks_are_cached) {
  return marks_are_cached ? prefetch_loop(frontier, budget, SHADE_CACHED, nullptr)
                          : prefetch_loop(frontier, budget, SHADE_ALONE, nullptr);
}

size_t prefetch_together(Frontier *frontier, size_t budget) {
  return prefetch_loop(frontier, budget, SHADE_ATOMICALLY, nullptr);
}

size_t prefetch_drain(Worker *worker, size_t budget, BeforeScan before_scan) {
  Object *buffer[FRONTIER_BUFFER(DRAIN_LIMIT)];
  Frontier frontier = frontier_in(buffer, DRAIN_LIMIT, worker);
  size_t done = before_scan ? prefetch_loop(&frontier, budget, SHADE_ATOMICALLY, before_scan)
                            : prefetch_together(&frontier, budget);
  frontier_spill(&frontier, 0);
  return done;
}
