#include "mark/adaptive/kernel_loops.h"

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

ALWAYS_INLINE Object **copy_targets(const Slot *slots, size_t count, Object **out) {
  for (size_t i = 0; i < count; i++) {
    *out = slot_load(&slots[i]);
    out += *out != nullptr;
  }
  return out;
}

static size_t gather(Object *const *objects, size_t count, Targets *targets) {
  return gather_loop(objects, count, targets, copy_targets);
}

static void gather_slots(Slots slots, Targets *targets) {
  gather_slots_loop(slots, targets, copy_targets);
}

static void record(HeapView heap, const Targets *targets, uint64_t *bitmap) {
  record_loop(heap, targets, bitmap);
}

static size_t harvest(Harvest *state, Object **objects, size_t enough) {
  return harvest_loop(state, objects, enough);
}

static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels portable_kernels = {"portable", always,  gather, gather_slots,
                                  record,     harvest, stream};
