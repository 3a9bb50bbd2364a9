/* An object: an 8-byte header, its slots, then data that no marker reads. */
#pragma once

#include "base/common.h"

/* Objects start on granules, and the side bitmaps have a bit for each. */
enum { GRANULE_SHIFT = 4, GRANULE_BYTES = 1 << GRANULE_SHIFT };

typedef struct Object Object;
typedef Object *Slot;

struct Object {
  uint32_t slot_count;
  uint32_t granules; /* what the allocator really set aside */
  Slot slots[];
};

static inline size_t object_bytes(const Object *object) {
  return (size_t)object->granules * GRANULE_BYTES;
}

/* Release and acquire: whoever loads a reference also sees the object's initialised header. */
static inline Object *slot_load(const Slot *slot) {
  return __atomic_load_n(slot, __ATOMIC_ACQUIRE);
}
static inline void slot_store(Slot *slot, Object *value) {
  __atomic_store_n(slot, value, __ATOMIC_RELEASE);
}
