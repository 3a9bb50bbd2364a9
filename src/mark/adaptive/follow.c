#include "mark/adaptive/follow.h"

enum {
  /* A hop this long is a cache miss that no hardware prefetcher foresees. */
  FAR_BYTES = 2048,
  /* Most of a list's targets are leaves or marked, so more may wait than make a frontier narrow. */
  WAITING_PER_GRAY = 4,
  MOST_WAITING = RANGE_MIN_SLOTS,
  /* A power of two with room for those and one object's targets. */
  WAITING_CAPACITY = MOST_WAITING + RANGE_MIN_SLOTS,
};

typedef struct {
  Object *target;
  const Object *source;
} Hop;

static bool is_far(Hop hop) {
  return (uintptr_t)hop.target - (uintptr_t)hop.source + FAR_BYTES > (uintptr_t)2 * FAR_BYTES;
}

ALWAYS_INLINE bool turns_gray(HeapView heap, const Object *target) {
  return bitmap_set(heap.marks, granule_of(heap, target)) && !is_leaf(heap, target);
}

Followed follow(Frontier *frontier, const Tuning *tuning, const Notes *notes) {
  HeapView heap = frontier->heap;
  Followed result = {};
  Hop waiting[WAITING_CAPACITY];
  size_t head = 0, tail = 0, scanned = 0, stint = tuning->stint;
  size_t most_waiting = MIN(WAITING_PER_GRAY * tuning->narrow, MOST_WAITING);
  Hop newest = {};
  while (result.done < stint && tail - head < most_waiting) {
    Object *object;
    if (unlikely(frontier_size(frontier) > 0)) {
      if (frontier_size(frontier) > 2 * tuning->narrow) break;
      object = *frontier->head++;
    } else {
      if (head == tail) break;
      Hop hop = waiting[head++ % WAITING_CAPACITY];
      if (!turns_gray(heap, hop.target)) continue;
      result.far_hops += is_far(hop);
      object = hop.target;
    }
    if (unlikely(object->slot_count > RANGE_MIN_SLOTS)) {
      *frontier->tail++ = object;
      break;
    }
    scanned++;
    result.done += 1 + object->slot_count;
    for (const Slot *slot = object->slots, *end = slot + object->slot_count; slot < end; slot++) {
      Object *target = *slot;
      if (!target) continue;
      if (target == newest.target) {
        result.joins += newest.source != object;
        continue;
      }
      if (!is_leaf(heap, target)) __builtin_prefetch(target);
      prefetch_mark(heap, target);
      waiting[tail++ % WAITING_CAPACITY] = newest = (Hop){target, object};
    }
    size_t granule = granule_of(heap, object);
    if (notes && unlikely(is_splitter(notes->block_shift, granule))) {
      frontier_settle(frontier);
      result.splitters += shade_exits(notes, frontier, granule >> notes->block_shift);
      frontier_settle(frontier);
    }
  }
  for (frontier_settle(frontier); head < tail; head++) {
    Hop hop = waiting[head % WAITING_CAPACITY];
    if (!turns_gray(heap, hop.target)) continue;
    result.far_hops += is_far(hop);
    *frontier->tail++ = hop.target;
  }
  frontier_settle(frontier);
  frontier->worker->stats.scanned_objects += scanned;
  return result;
}
