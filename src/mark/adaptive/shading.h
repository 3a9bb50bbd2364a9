/* Shading the targets of the prefetch gear, at once or when their marks have arrived. */
#pragma once

#include "mark/adaptive/frontier.h"

enum {
  /* Targets whose marks are on their way, often from another core's cache. */
  MARK_DISTANCE = 32,
  /* A power of two with room for those and a lap's targets. */
  UNSHADED_CAPACITY = 4 * RANGE_MIN_SLOTS,
};

typedef enum {
  SHADE_CACHED, /* alone, with marks that mostly stay in the cache */
  SHADE_ALONE,
  SHADE_ATOMICALLY,
} Shading;

/* A loop's own state. The queue's entries are kept apart, so that all this can be in registers. */
typedef struct {
  Shading shading;
  Worker *worker;
  HeapView heap;
  Object **unshaded;
  size_t head, tail;
} Shader;

ALWAYS_INLINE bool is_new(const Shader *shader, const Object *target) {
  return target && !worker_seen_lately(shader->worker, target);
}

ALWAYS_INLINE void shade_later(Shader *shader, Object *target) {
  prefetch_mark(shader->heap, target);
  shader->unshaded[shader->tail++ % UNSHADED_CAPACITY] = target;
}

/* These three return the frontier's new tail. */
ALWAYS_INLINE Object **shade(const Shader *shader, Object *target, Object **tail) {
  bool was_white = shader->shading == SHADE_ATOMICALLY ? try_mark(shader->heap, target)
                                                       : try_mark_alone(shader->heap, target);
  *tail = target;
  return tail + ((size_t)was_white & (size_t)!is_leaf(shader->heap, target));
}

ALWAYS_INLINE Object **shade_down_to(Shader *shader, size_t left, Object **tail) {
  for (; shader->head + left < shader->tail; shader->head++)
    tail = shade(shader, shader->unshaded[shader->head % UNSHADED_CAPACITY], tail);
  return tail;
}

ALWAYS_INLINE Object **shade_targets(Shader *shader, Slots slots, bool at_once, Object **tail) {
  const Slot *slot = slots.first, *end = slot + slots.count;
  /* Only a barrier can make a leaf gray. */
  if (shader->shading == SHADE_ATOMICALLY && slots.count == 0) return tail;
  do {
    Object *target = slot_load(slot);
    if (!is_new(shader, target)) continue;
    if (at_once)
      tail = shade(shader, target, tail);
    else
      shade_later(shader, target);
  } while (++slot < end);
  return tail;
}
