/* Two ways of setting the bits of objects' targets in a lane. Each of the Kernels inlines one.
 *
 * At once: one loop reads a slot and sets its bit, so the objects' misses overlap with the lane's.
 * In batches: one loop copies the targets and another sets their bits. Neither has many branches
 * that depend on the data, but memory stands idle during the second. */
#pragma once

#include "mark/adaptive/kernels.h"

/* By place `due`, an object's header has arrived, and tells which further lines hold its slots. */
ALWAYS_INLINE void prefetch_ahead(Object *const *objects, size_t due) {
  __builtin_prefetch(objects[PREFETCH_DISTANCE]);
  const Object *arrived = objects[due];
  size_t slots = MIN(arrived->slot_count, 2 * LINE_SLOTS);
  __builtin_prefetch(arrived->slots + slots / 2 - 1);
  __builtin_prefetch(arrived->slots + slots - 1);
  if (unlikely(arrived->slot_count > 2 * LINE_SLOTS))
    prefetch_slots(arrived, 2 * LINE_SLOTS, RANGE_MIN_SLOTS);
}

ALWAYS_INLINE void lane_set(uintptr_t origin, const Object *target) {
  bitmap_or((uint64_t *)origin, (uintptr_t)target / GRANULE_BYTES);
}

/* A null slot counts as one more reference to an object that is known to be live: no branch. */
ALWAYS_INLINE const Object *target_or(const Object *target, const Object *live) {
  return __builtin_expect_with_probability(target != nullptr, true, 0.5) ? target : live;
}

/* What a loop does with a target. */
typedef void (*Note)(void *state, const Object *target);

ALWAYS_INLINE void note_at_once(void *origin, const Object *target) {
  lane_set((uintptr_t)origin, target);
}

ALWAYS_INLINE size_t scan_noting(Lane *lane, Object *const *objects, size_t count, Note note,
                                 void *state) {
  size_t i = 0, slots = 0;
  for (; i < count && likely(objects[i]->slot_count <= RANGE_MIN_SLOTS); i++) {
    const Object *object = objects[i];
    const Slot *slot = object->slots, *end = slot + object->slot_count;
    slots += object->slot_count;
    prefetch_ahead(objects + i, PREFETCH_DISTANCE / 4);
    __builtin_prefetch(objects[i + PREFETCH_AGAIN]);
    do note(state, target_or(*slot, object));
    while (++slot < end);
  }
  lane->slots += slots;
  return i;
}

ALWAYS_INLINE size_t scan_at_once(Lane *lane, Object *const *objects, size_t count) {
  return scan_noting(lane, objects, count, note_at_once,
                     (void *)bitmap_origin(lane->heap, lane->bits));
}

/* Returns whether any slot is left. */
static inline bool skip_nulls(Slots *slots) {
  for (; slots->count > 0 && !*slots->first; slots->count--) slots->first++;
  return slots->count > 0;
}

/* An array's parts take turns: neighbouring targets would wait for each other's stores. */
ALWAYS_INLINE void scan_slots_at_once(Lane *lane, Slots slots) {
  enum { PARTS = 4 };
  uintptr_t origin = bitmap_origin(lane->heap, lane->bits);
  lane->slots += slots.count;
  if (!skip_nulls(&slots)) return;
  const Slot *slot = slots.first, *end = slot + slots.count;
  const Object *last[PARTS] = {*slot, *slot, *slot, *slot};
  size_t length = slots.count / PARTS;
  for (size_t i = 0; i < length; i++) {
#pragma GCC unroll 4
    for (size_t part = 0; part < PARTS; part++) {
      last[part] = target_or(slot[part * length + i], last[part]);
      lane_set(origin, last[part]);
    }
  }
  for (slot += PARTS * length; slot < end; slot++) lane_set(origin, target_or(*slot, last[0]));
}

enum {
  /* Objects in a batch: few enough that setting their targets' bits, when nothing is prefetched,
   * is over before the misses in flight are. */
  BATCH_OBJECTS = 48,
  /* A batch ends once it has this many targets. */
  TARGETS_ENOUGH = 256,
  TARGETS_CAPACITY = TARGETS_ENOUGH + RANGE_MIN_SLOTS + VECTOR_SLACK,
};

/* Copies the non-null ones of one or more slots to `out`, and returns the new end. */
typedef Object **(*CopyTargets)(const Slot *slots, size_t count, Object **out);
/* Sets the targets' bits. It may read up to VECTOR_SLACK entries too many. */
typedef void (*RecordTargets)(const Lane *lane, Object *const *targets, size_t count);

ALWAYS_INLINE size_t scan_batch(Lane *lane, Object *const *objects, size_t count, CopyTargets copy,
                                RecordTargets record) {
  alignas(CACHE_LINE) Object *targets[TARGETS_CAPACITY];
  Object **out = targets;
  size_t i = 0;
  for (; i < MIN(count, BATCH_OBJECTS) && out < targets + TARGETS_ENOUGH; i++) {
    const Object *object = objects[i];
    if (unlikely(object->slot_count > RANGE_MIN_SLOTS)) break;
    prefetch_ahead(objects + i, PREFETCH_DISTANCE / 2);
    out = copy(object->slots, object->slot_count, out);
  }
  record(lane, targets, (size_t)(out - targets));
  lane->slots += (size_t)(out - targets);
  return i;
}

ALWAYS_INLINE void scan_slots_in_batches(Lane *lane, Slots slots, CopyTargets copy,
                                         RecordTargets record) {
  alignas(CACHE_LINE) Object *targets[TARGETS_CAPACITY];
  for (size_t done = 0; done < slots.count; done += RANGE_MIN_SLOTS) {
    Object **end = copy(slots.first + done, MIN(slots.count - done, RANGE_MIN_SLOTS), targets);
    record(lane, targets, (size_t)(end - targets));
    lane->slots += (size_t)(end - targets);
  }
}
