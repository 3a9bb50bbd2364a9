/* The loops that all Kernels share. Each version inlines them with its own way of copying slots,
 * and the compiler fits the rest to that instruction set. */
#pragma once

#include "mark/adaptive/kernels.h"

/* Copies the non-null slots to `out`, and returns the new end. */
typedef Object **(*CopyTargets)(const Slot *slots, size_t count, Object **out);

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

/* Works out every address first, so that setting a bit is a load, an or and a store. It sets bytes:
 * neighbours would wait for each other's stores to a whole word. */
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
  for (size_t i = 0; i < count; i++) {
    uint8_t *byte = bytes[i];
    __atomic_store_n(byte, __atomic_load_n(byte, __ATOMIC_RELAXED) | masks[i], __ATOMIC_RELAXED);
  }
}

ALWAYS_INLINE size_t harvest_loop(Harvest *state, Object **objects, size_t enough) {
  Harvest local = *state;
  Object **out = objects;
  for (; local.word < local.end && out < objects + enough; local.word += HARVEST_WORDS) {
    uint64_t *marks = &local.heap.marks[local.word], gray[HARVEST_WORDS] = {};
    for (unsigned lane = 0; lane < local.lane_count; lane++) {
#pragma GCC unroll 8
      for (size_t i = 0; i < HARVEST_WORDS; i++)
        gray[i] |= word_load(&local.lanes[lane][local.word + i]) & ~marks[i];
    }
#pragma GCC unroll 8
    for (size_t i = 0; i < HARVEST_WORDS; i++) {
      if (!gray[i]) continue;
      marks[i] |= gray[i];
      for (uint64_t bits = gray[i]; bits; bits &= bits - 1)
        *out++ =
            object_at(local.heap, (local.word + i) * WORD_BITS + (size_t)__builtin_ctzll(bits));
    }
  }
  state->word = local.word;
  return (size_t)(out - objects);
}

enum {
  WORD_BYTES = WORD_BITS * GRANULE_BYTES,
  /* Some 200 ns of streaming: one miss's worth. */
  STREAM_PREFETCH_BYTES = 4096,
};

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
        __builtin_prefetch((char *)object + STREAM_PREFETCH_BYTES);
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
