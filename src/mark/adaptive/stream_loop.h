/* Scanning a run of neighbours, object after object. Each of the Kernels inlines this. */
#pragma once

#include "mark/adaptive/kernels.h"

enum {
  /* Some 200 ns of streaming: one miss's worth. */
  STREAM_PREFETCH_WORDS = 4,
};

/* Every line in which an object starts: among garbage, nothing tells yet which will be gray. */
ALWAYS_INLINE void prefetch_word(const Stream *stream, size_t word) {
  constexpr uint64_t all_lines = 0x1111'1111'1111'1111;
  if (word >= stream->end) return;
  const char *first = (const char *)object_at(stream->heap, word * WORD_BITS);
  uint64_t lines = stream->starts[word];
  lines |= lines >> 1;
  lines = (lines | lines >> 2) & all_lines;
  if (lines == all_lines) {
#pragma GCC unroll 16
    for (size_t offset = 0; offset < WORD_SPAN; offset += 64) __builtin_prefetch(first + offset);
    return;
  }
  for (; lines; lines &= lines - 1)
    __builtin_prefetch(first + (size_t)__builtin_ctzll(lines) * GRANULE_BYTES);
}

/* Returns `found` with the bits of the targets that lie in the same word as the object. */
ALWAYS_INLINE uint64_t stream_scan(const Object *object, uintptr_t word_address, uint64_t found,
                                   HeapView heap, uint64_t *lane, bool shared) {
  const Slot *slot = object->slots, *end = slot + object->slot_count;
  do {
    uintptr_t target = (uintptr_t)*slot;
    if (target - word_address < WORD_SPAN)
      found |= bit_mask(target >> GRANULE_SHIFT);
    else if (target)
      (shared ? bitmap_claim : bitmap_set)(lane, granule_of(heap, *slot));
  } while (++slot < end);
  return found;
}

ALWAYS_INLINE Object *stream_words(Stream *stream, bool shared) {
  HeapView heap = stream->heap;
  uint64_t *lane = stream->found, slots = 0;
  Object *large = nullptr;
  for (; stream->word < stream->end && !large; stream->word += !large) {
    size_t word = stream->word;
    uint64_t found = word_load(&lane[word]), black = heap.marks[word], before = black;
    uintptr_t address = (uintptr_t)object_at(heap, word * WORD_BITS);
    if (found & ~black) prefetch_word(stream, word + STREAM_PREFETCH_WORDS);
    for (uint64_t gray; !large && (gray = found & ~black);) {
      /* The next object comes from the start bitmap, and only a predicted branch asks whether it is
       * gray. So the processor never waits for one object's slots to learn the next address. */
      uint64_t run = stream->starts[word] & ~black & (gray | -gray), rest = run;
      do {
        Object *object = (Object *)(address + (size_t)__builtin_ctzll(rest) * GRANULE_BYTES);
        rest &= rest - 1;
        if (unlikely(object->slot_count > RANGE_MIN_SLOTS)) {
          large = object;
          break;
        }
        slots += object->slot_count;
        found = stream_scan(object, address, found, heap, lane, shared);
      } while (found & rest & -rest);
      black |= run ^ rest;
    }
    if (black == before) continue;
    heap.marks[word] = black;
    stream->objects += (uint64_t)__builtin_popcountll(black ^ before);
    if (large) __atomic_fetch_or(&lane[word], found, __ATOMIC_RELAXED);
  }
  stream->slots += slots;
  return large;
}

ALWAYS_INLINE Object *stream_loop(Stream *stream) {
  return stream->found_is_shared ? stream_words(stream, true) : stream_words(stream, false);
}
