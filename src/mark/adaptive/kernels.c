#include "mark/adaptive/kernel_loops.h"

const Kernels *const all_kernels[] = {
#if defined(__x86_64__)
    &avx512_kernels, &avx2_kernels, &avx2_light_kernels,
#endif
    &portable_kernels, nullptr};

/* The first Zen runs a 256-bit instruction as two or more, and marks a quarter slower with them. */
static bool suits(const Kernels *kernels) {
#if defined(__x86_64__)
  if (kernels == &avx2_kernels && __builtin_cpu_is("znver1")) return false;
#endif
  return kernels->supported();
}

const Kernels *kernels_best(void) {
  const Kernels *const *kernels = all_kernels;
  while (!suits(*kernels)) kernels++;
  return *kernels;
}

static bool always(void) { return true; }

static size_t gather(Object *const *objects, size_t count, Targets *targets) {
  return gather_loop(objects, count, targets, copy_scalar);
}

static void gather_slots(Slots slots, Targets *targets) {
  gather_slots_loop(slots, targets, copy_scalar);
}

static void record(HeapView heap, const Targets *targets, uint64_t *bitmap) {
  record_scalar_loop(heap, targets, bitmap);
}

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

static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels portable_kernels = {"portable", always,  gather, gather_slots,
                                  record,     harvest, stream};
