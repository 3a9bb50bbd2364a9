/* The loops that all Kernels share. Each version inlines them with its own way of copying slots,
 * and the compiler fits the rest to that instruction set. */
#pragma once

#include "mark/adaptive/kernels.h"

/* Copies the non-null ones of one or more slots to `out`, and returns the new end. */
typedef Object **(*CopyTargets)(const Slot *slots, size_t count, Object **out);

ALWAYS_INLINE Object **append_if(Object *target, bool wanted, Object **out) {
  *out = target;
  return out + (wanted & (target != nullptr));
}

/* Three at a time, so that the objects with up to three slots, which most are, take no branch. */
ALWAYS_INLINE Object **copy_scalar(const Slot *slots, size_t count, Object **out) {
  for (; count > 3; slots += 3, count -= 3) {
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++) out = append_if(slots[i], true, out);
  }
  Object *first = slots[0], *middle = slots[count / 2], *last = slots[count - 1];
  return append_if(last, count == 3, append_if(middle, count > 1, append_if(first, true, out)));
}

ALWAYS_INLINE void gather_slots_loop(Slots slots, Targets *targets, CopyTargets copy) {
  targets->count = (size_t)(copy(slots.first, slots.count, targets->objects + targets->count) -
                            targets->objects);
}

/* Halfway along, an object's header has arrived, and tells which further lines hold its slots. */
ALWAYS_INLINE void prefetch_ahead(Object *const *objects, size_t last) {
  enum { LINE_SLOTS = 8 };
  __builtin_prefetch(objects[MIN(PREFETCH_DISTANCE, last)]);
  const Object *arrived = objects[MIN(PREFETCH_DISTANCE / 2, last)];
  size_t slots = arrived->slot_count;
  __builtin_prefetch(&arrived->slots[MIN(slots, LINE_SLOTS) - 1]);
  __builtin_prefetch(&arrived->slots[MIN(slots, 2 * LINE_SLOTS) - 1]);
}

ALWAYS_INLINE size_t gather_loop(Object *const *objects, size_t count, Targets *targets,
                                 CopyTargets copy) {
  Object **out = targets->objects + targets->count;
  size_t i = 0;
  for (; i < MIN(count, BATCH_OBJECTS) && out < targets->objects + TARGETS_ENOUGH; i++) {
    const Object *object = objects[i];
    if (unlikely(object->slot_count > RANGE_MIN_SLOTS)) break;
    prefetch_ahead(objects + i, count - 1 - i);
    out = copy(object->slots, object->slot_count, out);
  }
  targets->count = (size_t)(out - targets->objects);
  return i;
}

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low bits are its first byte");

/* By bytes: neighbours would wait for each other's stores to a whole word. */
ALWAYS_INLINE void byte_set(uint8_t *byte, uint8_t mask) {
  __atomic_store_n(byte, __atomic_load_n(byte, __ATOMIC_RELAXED) | mask, __ATOMIC_RELAXED);
}

/* Works out every address first, so that setting a bit is a load, an or and a store. */
ALWAYS_INLINE void record_loop(HeapView heap, const Targets *targets, uint64_t *bitmap) {
  /* A wider one would pass through memory where the processor has none as wide. */
  typedef uintptr_t Vector __attribute__((vector_size(32), aligned(8), may_alias));
  alignas(CACHE_LINE) uint8_t *bytes[TARGETS_CAPACITY];
  alignas(CACHE_LINE) uintptr_t masks[TARGETS_CAPACITY];
  size_t count = targets->count;
#pragma GCC unroll 2
  for (size_t i = 0; i < count; i += sizeof(Vector) / sizeof(uintptr_t)) {
    Vector granules =
        (*(const Vector *)&targets->objects[i] - (uintptr_t)heap.base) >> GRANULE_SHIFT;
    *(Vector *)&bytes[i] = (granules >> 3) + (uintptr_t)bitmap;
    *(Vector *)&masks[i] = 1 << (granules & 7);
  }
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++) __builtin_prefetch(bytes[i], 1);
#pragma GCC unroll 8
  for (size_t i = 0; i < count; i++) byte_set(bytes[i], masks[i]);
}

/* The same, for a processor that has no use for vectors here. */
ALWAYS_INLINE void record_scalar_loop(HeapView heap, const Targets *targets, uint64_t *bitmap) {
#pragma GCC unroll 4
  for (size_t i = 0, count = targets->count; i < count; i++) {
    size_t granule = granule_of(heap, targets->objects[i]);
    byte_set((uint8_t *)bitmap + granule / 8, 1 << granule % 8);
  }
}

/* Four at a time, and so past the end: a word's number of bits is too hard to predict. */
ALWAYS_INLINE Object **list_bits(Object *first, uint64_t bits, Object **out) {
  Object **end = out + __builtin_popcountll(bits);
  do {
#pragma GCC unroll 4
    for (size_t i = 0; i < 4; i++, bits &= bits - 1)
      *out++ =
          (Object *)((uintptr_t)first + (size_t)__builtin_ctzg(bits, WORD_BITS) * GRANULE_BYTES);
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

enum {
  WORD_BYTES = WORD_BITS * GRANULE_BYTES,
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
    for (size_t offset = 0; offset < WORD_BYTES; offset += 64) __builtin_prefetch(first + offset);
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
    if (target - word_address < WORD_BYTES)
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
