#include "mark/adaptive/harvest_loop.h"
#include "mark/adaptive/scan_loops.h"
#include "mark/adaptive/scattered.h"
#include "mark/adaptive/stream_loop.h"

const Kernels *const all_kernels[] = {
#if defined(__x86_64__)
    &avx512_kernels, &avx2_kernels,
#endif
    &portable_kernels, nullptr};

const Kernels *kernels_best(void) {
  const Kernels *const *kernels = all_kernels;
  while (!(*kernels)->supported()) kernels++;
  return *kernels;
}

static bool always(void) { return true; }

static size_t scan(Lane *lane, Object *const *objects, size_t count) {
  return scan_at_once(lane, objects, count);
}

static void scan_slots(Lane *lane, Slots slots) { scan_slots_at_once(lane, slots); }

ALWAYS_INLINE unsigned find_gray(const Harvest *harvest, uint64_t *gray) {
  unsigned changed = 0;
#pragma GCC unroll 8
  for (size_t i = 0; i < HARVEST_WORDS; i++) {
    uint64_t found = 0;
    for (unsigned lane = 0; lane < harvest->lane_count; lane++)
      found |= word_load(&harvest->lanes[lane][harvest->word + i]);
    gray[i] = found & ~harvest->heap.marks[harvest->word + i];
    changed |= (unsigned)(gray[i] != 0) << i;
  }
  return changed;
}

static size_t harvest(Harvest *state, Object **objects, size_t enough) {
  return harvest_loop(state, objects, enough, find_gray);
}

static size_t merge(const Harvest *stretch, uint64_t *into, const uint64_t *from) {
  return merge_loop(stretch, into, from);
}

static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels portable_kernels = {
    "portable", always, {scan, scan_slots}, {scan_delaying, scan_slots}, harvest, merge, stream};

ALWAYS_INLINE Object **copy_targets(const Slot *slots, size_t count, Object **out) {
  for (size_t i = 0; i < count; i++) out += (*out = slots[i]) != nullptr;
  return out;
}

/* An atomic holds up all that follows it, so every line is asked for first. */
ALWAYS_INLINE void claim_targets(const Lane *lane, Object *const *targets, size_t count) {
  for (size_t i = 0; i < count; i++)
    __builtin_prefetch(&lane->bits[granule_of(lane->heap, targets[i]) / WORD_BITS]);
  for (size_t i = 0; i < count; i++) bitmap_claim(lane->bits, granule_of(lane->heap, targets[i]));
}

static size_t scan_shared(Lane *lane, Object *const *objects, size_t count) {
  return scan_batch(lane, objects, count, copy_targets, claim_targets);
}

static void scan_slots_shared(Lane *lane, Slots slots) {
  scan_slots_in_batches(lane, slots, copy_targets, claim_targets);
}

const Scanner shared_lane_scanner = {scan_shared, scan_slots_shared};
