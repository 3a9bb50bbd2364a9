#include "mark/adaptive/harvest_loop.h"
#include "mark/adaptive/scan_loops.h"
#include "mark/adaptive/stream_loop.h"

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,avx512vl,avx512vbmi2,bmi,bmi2,popcnt")))

enum { PER_VECTOR = 8 };

static bool supported(void) {
  return __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512bw") &&
         __builtin_cpu_supports("avx512vl");
}

AVX512 ALWAYS_INLINE Object **append_non_null(__m512i slots, Object **out) {
  __mmask8 non_null = _mm512_test_epi64_mask(slots, slots);
  _mm512_storeu_si512(out, _mm512_maskz_compress_epi64(non_null, slots));
  return out + __builtin_popcount(non_null);
}

/* A load that straddles two cache lines waits for both, even where it is masked off. So when the
 * last slots lie within one line, the load starts at that line. */
AVX512 ALWAYS_INLINE Object **copy_targets(const Slot *slots, size_t count, Object **out) {
  for (; count > PER_VECTOR; slots += PER_VECTOR, count -= PER_VECTOR)
    out = append_non_null(_mm512_loadu_si512(slots), out);
  size_t into_line = (uintptr_t)slots / sizeof(Slot) % PER_VECTOR;
  size_t back = into_line & -(size_t)(into_line + count <= PER_VECTOR);
  __mmask8 wanted = (__mmask8)(_bzhi_u32(~0U, count) << back);
  return append_non_null(_mm512_maskz_loadu_epi64(wanted, slots - back), out);
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low bits are its first byte");

/* By bytes: neighbours would wait for each other's stores to a whole word. */
ALWAYS_INLINE void byte_set(uint8_t *byte, uint8_t mask) {
  __atomic_store_n(byte, __atomic_load_n(byte, __ATOMIC_RELAXED) | mask, __ATOMIC_RELAXED);
}

/* Works out every address first, so that setting a bit is a load, an or and a store. */
AVX512 ALWAYS_INLINE void record_targets(const Lane *lane, Object *const *targets, size_t count) {
  typedef uintptr_t Vector __attribute__((vector_size(32), aligned(8), may_alias));
  alignas(CACHE_LINE) uint8_t *bytes[TARGETS_CAPACITY];
  alignas(CACHE_LINE) uintptr_t masks[TARGETS_CAPACITY];
  uintptr_t base = (uintptr_t)lane->heap.base, bits = (uintptr_t)lane->bits;
#pragma GCC unroll 2
  for (size_t i = 0; i < count; i += sizeof(Vector) / sizeof(uintptr_t)) {
    Vector granules = (*(const Vector *)&targets[i] - base) >> GRANULE_SHIFT;
    *(Vector *)&bytes[i] = (granules >> 3) + bits;
    *(Vector *)&masks[i] = 1 << (granules & 7);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++) __builtin_prefetch(bytes[i], 1);
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++) byte_set(bytes[i], masks[i]);
}

AVX512 static size_t scan(Lane *lane, Object *const *objects, size_t count) {
  return scan_batch(lane, objects, count, copy_targets, record_targets);
}

AVX512 static void scan_slots(Lane *lane, Slots slots) {
  scan_slots_in_batches(lane, slots, copy_targets, record_targets);
}

AVX512 ALWAYS_INLINE Object **list_bits_compressed(Object *first, uint64_t bits, Object **out) {
  const long long step = 0x0808080808080808, low = 0x0706050403020100;
  __m512i every_bit =
      _mm512_set_epi64(low + 7 * step, low + 6 * step, low + 5 * step, low + 4 * step,
                       low + 3 * step, low + 2 * step, low + step, low);
  __m512i set = _mm512_maskz_compress_epi8(bits, every_bit),
          base = _mm512_set1_epi64((long long)first);
  Object **end = out + __builtin_popcountll(bits);
  do {
    __m512i granules = _mm512_cvtepu8_epi64(_mm512_castsi512_si128(set));
    _mm512_storeu_si512(out, _mm512_add_epi64(base, _mm512_slli_epi64(granules, GRANULE_SHIFT)));
    set = _mm512_alignr_epi64(set, set, 1);
  } while ((out += PER_VECTOR) < end);
  return end;
}

AVX512 static size_t harvest(Harvest *state, Object **objects, size_t enough) {
  Harvest local = *state;
  Object **out = objects;
  for (; local.word < local.end && out < objects + enough; local.word += PER_VECTOR) {
    __m512i marks = _mm512_load_si512(&local.heap.marks[local.word]), found = marks;
    for (unsigned lane = 0; lane < local.lane_count; lane++) {
      alignas(64) uint64_t copy[HARVEST_WORDS];
      const void *words = lane_group(&local.lanes[lane][local.word], copy);
      found = _mm512_or_si512(found, _mm512_load_si512(words));
    }
    unsigned changed = _mm512_cmpneq_epi64_mask(found, marks);
    if (!changed) continue;
    _mm512_store_si512(&local.heap.marks[local.word], found);
    alignas(64) uint64_t gray[PER_VECTOR];
    _mm512_store_si512(gray, _mm512_xor_si512(found, marks));
    for (; changed; changed &= changed - 1) {
      size_t i = (size_t)__builtin_ctz(changed);
      out = list_bits_compressed(object_at(local.heap, (local.word + i) * WORD_BITS), gray[i], out);
    }
  }
  state->word = local.word;
  return (size_t)(out - objects);
}

AVX512 static size_t merge(const Harvest *stretch, uint64_t *into, const uint64_t *from) {
  return merge_loop(stretch, into, from);
}

AVX512 static Object *stream(Stream *state) { return stream_loop(state); }

const Kernels avx512_kernels = {
    "avx512", supported, {scan, scan_slots}, {scan, scan_slots}, harvest, merge, stream};
#endif
