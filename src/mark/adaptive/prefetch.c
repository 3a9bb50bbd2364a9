#include "mark/adaptive/prefetch.h"

#include "mark/adaptive/shading.h"

const char prefetch_gear[] = "prefetch";

enum {
  /* Nobody tells a drain that thieves are waiting, so it keeps only what prefetching needs. */
  DRAIN_LIMIT = 2 * PREFETCH_DISTANCE,
  /* In a frontier this narrow, no object arrives before its turn. */
  FEW_ARRIVED = 8,
  /* Objects and slots between two visits to frontier_settle: within its slack. */
  LAP_WORK = 512,
  /* From this width on, a lap needs no bounds on what it prefetches. */
  WIDE = PREFETCH_DISTANCE + 2 * BURST,
  /* By this place in the queue, an object has arrived. */
  ARRIVED = 16,
};

typedef void (*BeforeScan)(Worker *, Object *);

/* How many targets may wait for their marks. One that waits is not on its way from memory, so a
 * narrow frontier can spare few. */
static inline size_t may_wait(size_t width) { return MIN(width / 4, MARK_DISTANCE); }

/* For an object that has arrived and is not yet due. */
ALWAYS_INLINE void ask_for_marks_ahead(const Shader *shader, Object *const *gray, size_t width) {
  if (width <= FEW_ARRIVED) return;
  const Object *object = gray[may_wait(width)];
  for (size_t i = 0; i < MIN(object->slot_count, LINE_SLOTS); i++)
    if (object->slots[i]) prefetch_mark(shader->heap, object->slots[i]);
}

/* Another program may push even a small bitmap out of the cache. Asking for all marks would cost
 * a tenth when none does; one an object costs next to nothing. */
ALWAYS_INLINE void ask_for_last_mark(const Shader *shader, const Object *object) {
  const Object *target = object->slots[(size_t)object->slot_count - 1];
  if (target) prefetch_mark(shader->heap, target);
}

static inline void end_lap(Frontier *frontier, Object **head, Object **fetched, Object **tail) {
  frontier->worker->stats.scanned_objects += (size_t)(head - frontier->head);
  frontier->head = head;
  frontier->fetched = fetched;
  frontier->tail = tail;
}

/* One object in, one out. Stops before a large object. Returns how much it read. */
ALWAYS_INLINE size_t narrow_lap(Frontier *frontier, Shader *shader, size_t budget,
                                BeforeScan before_scan) {
  Object **head = frontier->head, **fetched = frontier->fetched, **tail = frontier->tail;
  bool at_once = shader->shading != SHADE_ATOMICALLY;
  size_t done = 0;
  while (done < budget && head < tail && likely((*head)->slot_count <= RANGE_MIN_SLOTS)) {
    Object *object = *head++;
    if (before_scan) before_scan(shader->worker, object);
    Slots slots = {object->slots, object->slot_count};
    done += 1 + slots.count;
    if (shader->shading == SHADE_ALONE) ask_for_marks_ahead(shader, head, (size_t)(tail - head));
    tail = shade_targets(shader, slots, at_once, tail);
    if (!at_once) tail = shade_down_to(shader, may_wait((size_t)(tail - head)), tail);
    while (fetched < tail && fetched < head + PREFETCH_DISTANCE) __builtin_prefetch(*fetched++);
  }
  end_lap(frontier, head, fetched, tail);
  return done;
}

/* The same for a wide frontier: prefetches `burst` objects, scans as many, and so on. */
ALWAYS_INLINE size_t wide_lap(Frontier *frontier, Shader *shader, size_t budget, size_t burst,
                              BeforeScan before_scan) {
  bool at_once = shader->shading == SHADE_CACHED;
  Object **head = frontier->head, **tail = frontier->tail;
  Object **last = tail - PREFETCH_DISTANCE - burst, **fetched = head;
  ptrdiff_t left = (ptrdiff_t)budget;
  for (; left > 0 && head <= last; head++) {
    if (burst == 1 || head == fetched) {
      if (!at_once) tail = shade_down_to(shader, MARK_DISTANCE, tail);
#pragma GCC unroll 8
      for (size_t i = 0; i < burst; i++) __builtin_prefetch(head[PREFETCH_DISTANCE + i]);
      fetched = head + burst;
    }
    __builtin_prefetch(head[PREFETCH_AGAIN]);
    Slots slots = {(*head)->slots, (*head)->slot_count};
    if (unlikely(slots.count > RANGE_MIN_SLOTS)) break;
    if (before_scan) before_scan(shader->worker, *head);
    left -= (ptrdiff_t)slots.count + 1;
    if (at_once) ask_for_last_mark(shader, head[ARRIVED]);
    tail = shade_targets(shader, slots, at_once, tail);
  }
  end_lap(frontier, head, (burst == 1 ? head : fetched) + PREFETCH_DISTANCE, tail);
  return (size_t)((ptrdiff_t)budget - left);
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

ALWAYS_INLINE size_t prefetch_loop(Frontier *frontier, size_t budget, Shading shading, bool bursts,
                                   BeforeScan before_scan) {
  Object *unshaded[UNSHADED_CAPACITY];
  Shader shader = {shading, frontier->worker, frontier->heap, unshaded};
  size_t done = 0;
  /* An empty frontier leaves nothing unshaded, and neither does the end of the budget. */
  while (done < budget && frontier_has_work(frontier)) {
    Slots piece = next_piece(frontier, before_scan);
    size_t lap = MIN(budget - done, LAP_WORK);
    if (piece.count > 0) {
      shade_targets(&shader, piece, false, nullptr);
      done += piece.count;
    } else if (frontier_size(frontier) < WIDE) {
      done += narrow_lap(frontier, &shader, lap, before_scan);
    } else {
      done += bursts ? wide_lap(frontier, &shader, lap, BURST, before_scan)
                     : wide_lap(frontier, &shader, lap, 1, before_scan);
    }
    size_t left = done < budget ? may_wait(frontier_size(frontier)) : 0;
    frontier->tail = shade_down_to(&shader, left, frontier->tail);
    frontier_settle(frontier);
  }
  return done;
}

ALWAYS_INLINE size_t paced_loop(Frontier *frontier, size_t budget, Shading shading) {
  size_t done = prefetch_loop(frontier, budget, shading, pace_begin(&frontier->pace), nullptr);
  pace_end(&frontier->pace, done);
  return done;
}

size_t prefetch_alone(Frontier *frontier, size_t budget, bool marks_are_cached) {
  return marks_are_cached ? prefetch_loop(frontier, budget, SHADE_CACHED, false, nullptr)
                          : paced_loop(frontier, budget, SHADE_ALONE);
}

size_t prefetch_together(Frontier *frontier, size_t budget) {
  return paced_loop(frontier, budget, SHADE_ATOMICALLY);
}

size_t prefetch_drain(Worker *worker, size_t budget, BeforeScan before_scan) {
  Object *buffer[FRONTIER_BUFFER(DRAIN_LIMIT)];
  Frontier frontier = frontier_in(buffer, DRAIN_LIMIT, worker);
  size_t done = before_scan ? prefetch_loop(&frontier, budget, SHADE_ATOMICALLY, false, before_scan)
                            : prefetch_loop(&frontier, budget, SHADE_ATOMICALLY, false, nullptr);
  frontier_spill(&frontier, 0);
  return done;
}
