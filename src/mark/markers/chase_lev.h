/* The work-stealing marker's loop: pop a gray object, scan it, push what turned gray.
 *
 * Each step has two cache misses, the target's mark and then the target itself. With a prefetch
 * distance, a target waits in one short queue for the first and in another for the second. The
 * loop is inlined into its callers, so that a barrier can change how slots are read at no cost. */
#pragma once

#include "mark/marking.h"

/* Pass constants. nullptr means nothing to do, and a plain load. */
typedef struct {
  void (*before_scan)(Worker *worker, Object *object);
  Object *(*read_slot)(Worker *worker, Slot *slot);
} ScanPolicy;

typedef struct {
  Gray entries[MAX_PREFETCH + 1];
} Waiting;

/* Private work, none of which outlasts a drain. The entries are kept apart from the indices so that
 * those can live in registers. */
typedef struct {
  Worker *worker;
  HeapView heap;
  size_t distance;
  Waiting *unshaded, *unscanned;
  size_t unshaded_head, unshaded_tail, unscanned_head, unscanned_tail;
} Drain;

ALWAYS_INLINE Gray *waiting_at(Waiting *waiting, size_t index) {
  return &waiting->entries[index % COUNT_OF(waiting->entries)];
}

ALWAYS_INLINE void drain_await_scan(Drain *drain, Gray gray) {
  if (drain->distance) __builtin_prefetch(gray_address(gray));
  *waiting_at(drain->unscanned, drain->unscanned_tail++) = gray;
}

/* The next object to scan stays in hand, so a list never goes through the deque. */
ALWAYS_INLINE void drain_shade(Drain *drain, Object *target) {
  if (!try_mark(drain->heap, target) || is_leaf(drain->heap, target)) return;
  if (drain->unscanned_head == drain->unscanned_tail)
    drain_await_scan(drain, gray_of(target));
  else
    deque_push(&drain->worker->deque, gray_of(target));
}

ALWAYS_INLINE void drain_shade_down_to(Drain *drain, size_t waiting) {
  while (drain->unshaded_tail - drain->unshaded_head > waiting)
    drain_shade(drain, (Object *)*waiting_at(drain->unshaded, drain->unshaded_head++));
}

/* Returns the number of slots that it read. */
ALWAYS_INLINE size_t drain_scan(Drain *drain, Gray gray, ScanPolicy policy) {
  Worker *worker = drain->worker;
  if (!gray_is_range(gray)) {
    worker->stats.scanned_objects++;
    if (policy.before_scan) policy.before_scan(worker, (Object *)gray);
  }
  Slots slots = gray_slots(gray);
  if (unlikely(slots.count > RANGE_MIN_SLOTS)) slots = deque_push_excess(&worker->deque, slots);
  for (Slot *slot = slots.first; slot < slots.first + slots.count; slot++) {
    Object *target = policy.read_slot ? policy.read_slot(worker, slot) : slot_load(slot);
    if (!target) continue;
    if (!drain->distance) {
      drain_shade(drain, target);
    } else if (!worker_seen_lately(worker, target)) {
      prefetch_mark(drain->heap, target);
      *waiting_at(drain->unshaded, drain->unshaded_tail++) = gray_of(target);
      drain_shade_down_to(drain, drain->distance);
    }
  }
  return slots.count;
}

/* Takes no more than it leaves in the deque, so that thieves always find their share. */
ALWAYS_INLINE void drain_refill(Drain *drain) {
  Deque *deque = &drain->worker->deque;
  for (size_t held; (held = drain->unscanned_tail - drain->unscanned_head) <= drain->distance &&
                    held < deque_size(deque);) {
    Gray gray = deque_pop(deque);
    if (gray) drain_await_scan(drain, gray);
  }
}

/* Scans from the worker's own deque until that is empty, or about `budget` objects and slots have
 * been read. All that is still gray is in the deque afterwards. Returns how many were read. */
ALWAYS_INLINE size_t chase_lev_drain(Worker *worker, size_t budget, ScanPolicy policy) {
  Waiting unshaded, unscanned;
  Drain drain = {worker, heap_view(worker->marking->heap), worker->marking->options.prefetch,
                 &unshaded, &unscanned};
  size_t done = 0;
  while (done < budget) {
    drain_refill(&drain);
    if (drain.unscanned_head != drain.unscanned_tail)
      done += 1 + drain_scan(&drain, *waiting_at(&unscanned, drain.unscanned_head++), policy);
    else if (drain.unshaded_head != drain.unshaded_tail)
      drain_shade_down_to(&drain, 0);
    else
      break;
  }
  drain_shade_down_to(&drain, 0);
  while (drain.unscanned_head != drain.unscanned_tail)
    deque_push(&worker->deque, *waiting_at(&unscanned, --drain.unscanned_tail));
  return done;
}
