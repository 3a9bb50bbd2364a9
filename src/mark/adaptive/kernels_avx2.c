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

/* A bit for each word that is zero. */
AVX2 ALWAYS_INLINE unsigned zero_words(__m256i words) {
  return (unsigned)_mm256_movemask_pd(
      _mm256_castsi256_pd(_mm256_cmpeq_epi64(words, _mm256_setzero_si256())));
}

AVX2 ALWAYS_INLINE Object **append_non_null(__m256i slots, Object **out) {
  unsigned nulls = zero_words(slots);
  __m256i packing = _mm256_load_si256((const __m256i *)packings[nulls]);
  _mm256_storeu_si256((__m256i *)out, _mm256_permutevar8x32_epi32(slots, packing));
  return out + PER_VECTOR - __builtin_popcount(nulls);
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

AVX2 ALWAYS_INLINE unsigned find_gray(const Harvest *harvest, uint64_t *gray) {
  __m256i found[2] = {};
  for (unsigned lane = 0; lane < harvest->lane_count; lane++) {
    alignas(64) uint64_t copy[HARVEST_WORDS];
    const __m256i *words = lane_group(&harvest->lanes[lane][harvest->word], copy);
    found[0] |= words[0];
    found[1] |= words[1];
  }
  const __m256i *marks = (const __m256i *)&harvest->heap.marks[harvest->word];
  __m256i low = found[0] & ~marks[0], high = found[1] & ~marks[1];
  _mm256_store_si256((__m256i *)gray, low);
  _mm256_store_si256((__m256i *)gray + 1, high);
  return (zero_words(low) | zero_words(high) << PER_VECTOR) ^ 0xff;
}

AVX2 static size_t harvest(Harvest *state, Object **objects, size_t enough) {
  return harvest_loop(state, objects, enough, find_gray);
}

AVX2 static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels avx2_kernels = {"avx2", supported, gather, gather_slots, record, harvest, stream};

AVX2 static size_t gather_light(Object *const *objects, size_t count, Targets *targets) {
  return gather_loop(objects, count, targets, copy_scalar);
}

AVX2 static void gather_slots_light(Slots slots, Targets *targets) {
  gather_slots_loop(slots, targets, copy_scalar);
}

AVX2 static void record_light(HeapView heap, const Targets *targets, uint64_t *bitmap) {
  record_scalar_loop(heap, targets, bitmap);
}

const Kernels avx2_light_kernels = {"avx2-light", supported, gather_light, gather_slots_light,
                                    record_light, harvest,   stream};
#endif
