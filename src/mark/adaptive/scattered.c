#include "mark/adaptive/scattered.h"

#include "mark/adaptive/scan_loops.h"

enum {
  /* Targets within this many slices of their source share a part of the lane that stays cached. */
  NEAR_SLICES = 4,
  /* So do those within this share of a slice of each other: 8 lines of the lane. */
  CLOSE_PER_SLICE = 256,
  /* A miss costs some twenty times what avoiding it does, but a small sample overstates misses. */
  TARGETS_PER_MISS = 4,
  /* Targets whose bits are on their way; a power of two. */
  DELAYED = 32,
};

static bool are_within(const void *one, const void *other, uintptr_t bytes) {
  return (uintptr_t)one - (uintptr_t)other + bytes <= 2 * bytes;
}

bool are_scattered(const void *source, Slots targets, unsigned slice_shift) {
  uintptr_t slice_bytes = (uintptr_t)GRANULE_BYTES << slice_shift;
  if (targets.count < SCATTER_SAMPLE) return false;
  size_t misses = 0;
  for (size_t i = 0; i < SCATTER_SAMPLE; i++) {
    const Object *target = targets.first[i];
    size_t close = 0;
    for (size_t j = 0; j < SCATTER_SAMPLE; j++)
      close += are_within(target, targets.first[j], slice_bytes / CLOSE_PER_SLICE);
    misses += target && close == 1 && !are_within(target, source, NEAR_SLICES * slice_bytes);
  }
  return misses * TARGETS_PER_MISS > SCATTER_SAMPLE;
}

/* The targets are kept apart, so that all this can be in registers. */
typedef struct {
  uintptr_t origin;
  const Object **targets;
  size_t next;
} Delay;

ALWAYS_INLINE void note_later(void *state, const Object *target) {
  Delay *delay = state;
  const Object **oldest = &delay->targets[delay->next++ % DELAYED];
  __builtin_prefetch(word_for(delay->origin, target), 1);
  lane_set(delay->origin, *oldest);
  *oldest = target;
}

size_t scan_delaying(Lane *lane, Object *const *objects, size_t count) {
  const Object *targets[DELAYED];
  for (size_t i = 0; i < DELAYED; i++) targets[i] = objects[0];
  Delay delay = {bitmap_origin(lane->heap, lane->bits), targets};
  size_t scanned = scan_noting(lane, objects, count, note_later, &delay);
  for (size_t i = 0; i < DELAYED; i++) lane_set(delay.origin, targets[i]);
  return scanned;
}

typedef struct {
  HeapView heap;
  Binning binning;
} Binner;

ALWAYS_INLINE void note_in_bin(void *state, const Object *target) {
  Binner *binner = state;
  binning_add(&binner->binning, granule_of(binner->heap, target));
}

static size_t scan_into_bins(Lane *lane, Object *const *objects, size_t count) {
  Binner binner = {lane->heap, binning_begin(lane->bins)};
  size_t scanned = scan_noting(lane, objects, count, note_in_bin, &binner);
  binning_end(&binner.binning);
  return scanned;
}

static void scan_slots_into_bins(Lane *lane, Slots slots) {
  lane->slots += slots.count;
  if (!skip_nulls(&slots)) return;
  Binner binner = {lane->heap, binning_begin(lane->bins)};
  const Object *last = slots.first[0];
#pragma GCC unroll 4
  for (size_t i = 0; i < slots.count; i++)
    note_in_bin(&binner, last = target_or(slots.first[i], last));
  binning_end(&binner.binning);
}

const Scanner binning_scanner = {scan_into_bins, scan_slots_into_bins};
