/* A piece of marking work in one word: a gray object, or a range of slots still to be scanned.
 *
 * Ranges let one huge array be split lazily. Their lengths are powers of two, so the top bits of
 * the word are enough to say how long one is. */
#pragma once

#include "heap/object.h"

typedef uintptr_t Gray; /* 0 is no work */

enum {
  GRAY_ORDER_SHIFT = 58,
  /* The shortest range, 256 slots: about a microsecond of work, several times a steal's cost. */
  RANGE_MIN_ORDER = 8,
  RANGE_MIN_SLOTS = 1 << RANGE_MIN_ORDER,
  /* gray_split makes at most one range for each power of two. */
  MAX_SPLIT_RANGES = 64,
};

typedef struct {
  Slot *first;
  size_t count;
} Slots;

static inline Gray gray_of(const Object *object) { return (Gray)object; }
static inline Gray gray_range(const Slot *first, unsigned order) {
  return (Gray)first | (Gray)order << GRAY_ORDER_SHIFT;
}

static inline bool gray_is_range(Gray gray) { return gray >> GRAY_ORDER_SHIFT != 0; }
static inline void *gray_address(Gray gray) {
  return (void *)(gray & (((Gray)1 << GRAY_ORDER_SHIFT) - 1));
}

/* Reads the object's header. */
static inline Slots gray_slots(Gray gray) {
  if (unlikely(gray_is_range(gray)))
    return (Slots){gray_address(gray), (size_t)1 << (gray >> GRAY_ORDER_SHIFT)};
  Object *object = (Object *)gray;
  return (Slots){object->slots, object->slot_count};
}

/* Shortens `slots` to at most `keep`, a power of two above 1. What was cut off becomes ranges, the
 * longest first, so that a thief takes about half. Returns their number. */
static inline unsigned gray_split(Slots *slots, size_t keep, Gray ranges[MAX_SPLIT_RANGES]) {
  unsigned count = 0;
  while (slots->count > keep) {
    unsigned order = 63 - (unsigned)__builtin_clzll(slots->count - 1);
    slots->count -= (size_t)1 << order;
    ranges[count++] = gray_range(slots->first + slots->count, order);
  }
  return count;
}
