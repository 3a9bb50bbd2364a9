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

/* For the only thread that writes this word; others may be reading it. C has no relaxed `|=`
 * without a lock, and a load and a store fill the processor's window sooner than one instruction
 * does. */
static inline void word_or(uint64_t *word, uint64_t bits) {
#if defined(__x86_64__) && !defined(THREAD_SANITIZER)
  __asm__("orq %1, %0" : "+m"(*word) : "r"(bits));
#else
  word_store(word, word_load(word) | bits);
#endif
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

/* Of all threads that set a clear bit, exactly one gets true. */
static inline bool bitmap_set_atomic(uint64_t *bitmap, size_t bit) {
  uint64_t mask = bit_mask(bit);
  return !(__atomic_fetch_or(&bitmap[bit / WORD_BITS], mask, __ATOMIC_RELAXED) & mask);
}

/* The same, but looks first, so that threads do not fight for the cache line of a popular bit. */
static inline bool bitmap_claim(uint64_t *bitmap, size_t bit) {
  return !bitmap_test(bitmap, bit) && bitmap_set_atomic(bitmap, bit);
}
