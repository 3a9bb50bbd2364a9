#include "mark/adaptive/kernel_loops.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

enum { PER_VECTOR = 4 };

static bool supported(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/* For each set of null slots, the order of 32-bit halves that moves the others to the front. */
static const alignas(32) uint32_t packings[1 << PER_VECTOR][2 * PER_VECTOR] = {
    {0, 1, 2, 3, 4, 5, 6, 7},
    {2, 3, 4, 5, 6, 7},
    {0, 1, 4, 5, 6, 7},
    {4, 5, 6, 7},
    {0, 1, 2, 3, 6, 7},
    {2, 3, 6, 7},
    {0, 1, 6, 7},
    {6, 7},
    {0, 1, 2, 3, 4, 5},
    {2, 3, 4, 5},
    {0, 1, 4, 5},
    {4, 5},
    {0, 1, 2, 3},
    {2, 3},
    {0, 1},
    {0},
};

AVX2 ALWAYS_INLINE Object **append_non_null(__m256i slots, Object **out) {
  int nulls =
      _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(slots, _mm256_setzero_si256())));
  __m256i packing = _mm256_load_si256((const __m256i *)packings[nulls]);
  _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(slots, packing));
  return out + PER_VECTOR - __builtin_popcount((unsigned)nulls);
}

/* By aligned vectors: a load that straddles two lines waits for both, even where masked off. */
AVX2 ALWAYS_INLINE Object **copy_targets(const Slot *slots, size_t count, Object **out) {
  long long skipped = (long long)((uintptr_t)slots / sizeof(Slot) % PER_VECTOR),
            end = skipped + (long long)count;
  const long long *vector = (const long long *)((uintptr_t)slots & -sizeof(__m256i));
  __m256i index = _mm256_setr_epi64x(0, 1, 2, 3),
          wanted = _mm256_cmpgt_epi64(index, _mm256_set1_epi64x(skipped - 1));
  for (; end > PER_VECTOR; vector += PER_VECTOR, end -= PER_VECTOR, wanted = _mm256_set1_epi64x(-1))
    out = append_non_null(_mm256_maskload_epi64(vector, wanted), out);
  wanted = _mm256_and_si256(wanted, _mm256_cmpgt_epi64(_mm256_set1_epi64x(end), index));
  return append_non_null(_mm256_maskload_epi64(vector, wanted), out);
}

AVX2 static size_t gather(Object *const *objects, size_t count, Targets *targets) {
  return gather_loop(objects, count, targets, copy_targets);
}

AVX2 static void gather_slots(Slots slots, Targets *targets) {
  gather_slots_loop(slots, targets, copy_targets);
}

AVX2 static void record(HeapView heap, const Targets *targets, uint64_t *bitmap) {
  record_loop(heap, targets, bitmap);
}

AVX2 static size_t harvest(Harvest *state, Object **objects, size_t enough) {
  return harvest_loop(state, objects, enough);
}

AVX2 static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels avx2_kernels = {"avx2", supported, gather, gather_slots, record, harvest, stream};
#endif
