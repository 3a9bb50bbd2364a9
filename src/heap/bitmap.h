/* Side bitmaps, a bit for each granule.
 *
 * Accesses are relaxed: a bit says only that an object was claimed, and whoever claims it hands it
 * on through a queue that does its own ordering. */
#pragma once

#include "base/common.h"

enum { WORD_BITS = 64 };

static inline uint64_t word_load(const uint64_t *word) {
  return __atomic_load_n(word, __ATOMIC_RELAXED);
}
static inline void word_store(uint64_t *word, uint64_t bits) {
  __atomic_store_n(word, bits, __ATOMIC_RELAXED);
}

static inline uint64_t bit_mask(size_t bit) { return (uint64_t)1 << (bit % WORD_BITS); }

static inline bool bitmap_test(const uint64_t *bitmap, size_t bit) {
  return word_load(&bitmap[bit / WORD_BITS]) >> (bit % WORD_BITS) & 1;
}

/* For the only thread that writes this word. Returns whether the bit was clear. */
static inline bool bitmap_set(uint64_t *bitmap, size_t bit) {
  uint64_t before = word_load(&bitmap[bit / WORD_BITS]);
  word_store(&bitmap[bit / WORD_BITS], before | bit_mask(bit));
  return !(before >> (bit % WORD_BITS) & 1);
}

/* The same without an answer, while others may be reading. C has no relaxed `|=` without a lock,
 * and a load and a store fill the processor's window sooner than one instruction does. It writes
 * half a word, so that fewer neighbours wait for each other's stores. */
static inline void bitmap_or(uint64_t *bitmap, size_t bit) {
#if defined(__x86_64__) && !defined(THREAD_SANITIZER)
  typedef uint32_t __attribute__((may_alias)) Half;
  __asm__("orl %1, %0" : "+m"(((Half *)bitmap)[bit / 32]) : "r"(1U << bit % 32));
#else
  bitmap_set(bitmap, bit);
#endif
}

/* Of all threads that set a clear bit, exactly one gets true. */
static inline bool bitmap_set_atomic(uint64_t *bitmap, size_t bit) {
  uint64_t mask = bit_mask(bit);
  return !(__atomic_fetch_or(&bitmap[bit / WORD_BITS], mask, __ATOMIC_RELAXED) & mask);
}

/* The same, but looks first, so that threads do not fight for the cache line of a popular bit. */
static inline bool bitmap_claim(uint64_t *bitmap, size_t bit) {
  return !bitmap_test(bitmap, bit) && bitmap_set_atomic(bitmap, bit);
}
