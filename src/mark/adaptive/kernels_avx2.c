#include "mark/adaptive/harvest_loop.h"
#include "mark/adaptive/scan_loops.h"
#include "mark/adaptive/scattered.h"
#include "mark/adaptive/stream_loop.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2,bmi,bmi2,popcnt")))

enum { PER_VECTOR = 4 };

static bool supported(void) {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
}

/* A bit for each word that is zero. */
AVX2 ALWAYS_INLINE unsigned zero_words(__m256i words) {
  return (unsigned)_mm256_movemask_pd(
      _mm256_castsi256_pd(_mm256_cmpeq_epi64(words, _mm256_setzero_si256())));
}

AVX2 static size_t scan(Lane *lane, Object *const *objects, size_t count) {
  return scan_at_once(lane, objects, count);
}

AVX2 static void scan_slots(Lane *lane, Slots slots) { scan_slots_at_once(lane, slots); }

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

AVX2 static size_t merge(const Harvest *stretch, uint64_t *into, const uint64_t *from) {
  return merge_loop(stretch, into, from);
}

AVX2 static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels avx2_kernels = {
    "avx2", supported, {scan, scan_slots}, {scan_delaying, scan_slots}, harvest, merge, stream};
#endif
