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
  bool joined;
} Hop;

/* Shades the target. Returns whether it has turned gray. */
ALWAYS_INLINE bool take_hop(HeapView heap, Hop hop, Followed *followed) {
  if (!try_mark_alone(heap, hop.target) || is_leaf(heap, hop.target)) return false;
  followed->far_hops +=
      (uintptr_t)hop.target - (uintptr_t)hop.source + FAR_BYTES > (uintptr_t)2 * FAR_BYTES;
  followed->joins += hop.joined;
  return true;
}

/* Shades the splitters that this one leads to, through others, as far as the frontier's slack
 * allows. Returns how many. */
static size_t shade_ahead(const Notes *notes, Frontier *frontier, const Object *splitter) {
  frontier_settle(frontier);
  Object **first = frontier->tail, **tail = first;
  for (Object **next = first;; splitter = *next++) {
    tail = shade_exits(notes, word_load(&notes->exits[block_of(notes, splitter)]), tail);
    if (next == tail || tail - first >= RANGE_MIN_SLOTS) break;
  }
  frontier->tail = tail;
  frontier_settle(frontier);
  return (size_t)(tail - first);
}

Followed follow(Frontier *frontier, const Tuning *tuning, Escort escort) {
  const Notes *notes = escort.terrain ? &escort.terrain->notes : nullptr;
  HeapView heap = frontier->heap;
  Followed result = {};
  Hop waiting[WAITING_CAPACITY];
  size_t head = 0, tail = 0, scanned = 0, stint = tuning->stint;
  size_t arriving_together = 0, far_hops_before = 0;
  size_t most_waiting = MIN(WAITING_PER_GRAY * tuning->narrow, MOST_WAITING);
  while (result.done < stint && tail - head < most_waiting) {
    Object *object;
    if (unlikely(frontier_size(frontier) > 0)) {
      if (frontier_size(frontier) > 2 * tuning->narrow) break;
      object = *frontier->head++;
    } else {
      if (head == tail) break;
      if (escort.steps > 0 && head >= arriving_together) {
        if (result.far_hops > far_hops_before)
          result.steps += scout_walk(escort.terrain, escort.scout, escort.steps);
        far_hops_before = result.far_hops;
        arriving_together = tail;
      }
      Hop hop = waiting[head++ % WAITING_CAPACITY];
      if (!take_hop(heap, hop, &result)) continue;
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
      Hop *newest = &waiting[(tail - 1) % WAITING_CAPACITY];
      if (head < tail && target == newest->target) {
        newest->joined |= newest->source != object;
        continue;
      }
      if (!is_leaf(heap, target)) __builtin_prefetch(target);
      prefetch_mark(heap, target);
      waiting[tail++ % WAITING_CAPACITY] = (Hop){target, object};
    }
    if (notes && unlikely(is_splitter(notes->block_shift, granule_of(heap, object))))
      result.splitters += shade_ahead(notes, frontier, object);
  }
  for (frontier_settle(frontier); head < tail; head++) {
    Hop hop = waiting[head % WAITING_CAPACITY];
    if (take_hop(heap, hop, &result)) *frontier->tail++ = hop.target;
  }
  frontier_settle(frontier);
  frontier->worker->stats.scanned_objects += scanned;
  return result;
}
