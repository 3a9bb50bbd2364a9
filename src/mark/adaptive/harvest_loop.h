/* Moving the lanes' new bits into the marks. Each of the Kernels inlines these loops. */
#pragma once

#include "mark/adaptive/kernels.h"

/* Four at a time, and so past the end: a word's number of bits is too hard to predict. */
ALWAYS_INLINE Object **list_bits(Object *first, uint64_t bits, Object **out) {
  /* It spares the test for zero, which the compiler would make a branch. */
  constexpr uint64_t last_bit = (uint64_t)1 << (WORD_BITS - 1);
  Object **end = out + __builtin_popcountll(bits);
  do {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++, bits &= bits - 1)
      *out++ =
          (Object *)((uintptr_t)first + (size_t)__builtin_ctzll(bits | last_bit) * GRANULE_BYTES);
  } while (bits);
  return end;
}

/* Where a vector load may read a group of a lane's words. Other workers are writing their lanes.
 * The hardware reads each aligned word of a vector whole, which is all that a relaxed load
 * promises; C has no way to say so but word by word. */
ALWAYS_INLINE const void *lane_group(const uint64_t *words, [[maybe_unused]] uint64_t *copy) {
#if defined(THREAD_SANITIZER)
  for (size_t i = 0; i < HARVEST_WORDS; i++) copy[i] = word_load(&words[i]);
  return copy;
#else
  return words;
#endif
}

/* Fills `gray` with what the lanes hold and the marks lack, in the group of words that is next.
 * Returns a bit for each word that has any. */
typedef unsigned (*FindGray)(const Harvest *harvest, uint64_t *gray);

ALWAYS_INLINE size_t harvest_loop(Harvest *state, Object **objects, size_t enough, FindGray find) {
  Harvest local = *state;
  Object **out = objects;
  for (; local.word < local.end && out < objects + enough; local.word += HARVEST_WORDS) {
    alignas(64) uint64_t gray[HARVEST_WORDS];
    for (unsigned changed = find(&local, gray); changed; changed &= changed - 1) {
      size_t i = (size_t)__builtin_ctz(changed);
      local.heap.marks[local.word + i] |= gray[i];
      out = list_bits(object_at(local.heap, (local.word + i) * WORD_BITS), gray[i], out);
    }
  }
  state->word = local.word;
  return (size_t)(out - objects);
}

ALWAYS_INLINE size_t merge_loop(const Harvest *stretch, uint64_t *into, const uint64_t *from) {
  size_t count = 0;
#pragma GCC unroll 4
  for (size_t word = stretch->word, end = stretch->end; word < end; word++) {
    count += (size_t)__builtin_popcountll(from[word] & ~into[word]);
    into[word] |= from[word];
  }
  return count;
}
