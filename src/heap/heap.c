#include "heap/heap.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "base/poison.h"
#include "heap/allocator.h"
#include "heap/chunks.h"

const ChoiceTable allocators = {
    "allocator",
    (const Choice *const[]){&jemalloc_allocator.choice, &bump_allocator.choice, nullptr}};

/* Address space only. Every size class keeps some memory to itself, and an allocator takes more
 * than it needs at a time. */
static size_t reservation(size_t bytes) {
  return roundup(bytes + bytes / 32, HUGE_PAGE_BYTES) + 8 * HUGE_PAGE_BYTES;
}

static size_t reserved_bytes(const Heap *heap) {
  return (size_t)(heap->spaces[SPACES - 1].limit - heap->spaces[0].base);
}

size_t heap_bitmap_words(const Heap *heap) {
  return reserved_bytes(heap) / GRANULE_BYTES / WORD_BITS;
}

static size_t both_bitmaps_bytes(const Heap *heap) {
  return 2 * heap_bitmap_words(heap) * sizeof(uint64_t);
}

static bool map_memory(Heap *heap, const size_t bytes[SPACES], Error *error) {
  char *next = pages_map(reservation(bytes[SPACE_SLOTS]) + reservation(bytes[SPACE_LEAVES]),
                         heap->options.pages, error);
  if (!next) return false;
  for (SpaceKind kind = 0; kind < SPACES; kind++) {
    heap->spaces[kind] = (Space){next, next + reservation(bytes[kind]), next};
    next = heap->spaces[kind].limit;
  }
  heap->marks = pages_map(both_bitmaps_bytes(heap), heap->options.pages, error);
  if (!heap->marks) return false;
  heap->starts = heap->marks + heap_bitmap_words(heap);
  pages_touch(heap->marks, both_bitmaps_bytes(heap));
  heap->swept = allocate(heap_bitmap_words(heap) / CHUNK_WORDS, 1, error);
  return heap->swept != nullptr;
}

Heap *heap_create(const HeapOptions *options, const size_t bytes[SPACES], Error *error) {
  Heap *heap = allocate(1, sizeof *heap, error);
  if (!heap) return nullptr;
  heap->options = *options;
  if (map_memory(heap, bytes, error) && options->allocator->create(heap, error)) return heap;
  heap_destroy(heap);
  return nullptr;
}

void heap_destroy(Heap *heap) {
  if (!heap) return;
  for (SpaceKind kind = 0; kind < SPACES; kind++)
    ASAN_UNPOISON_MEMORY_REGION(heap->spaces[kind].base,
                                heap->spaces[kind].top - heap->spaces[kind].base);
  heap->options.allocator->destroy(heap);
  pages_unmap(heap->marks, both_bitmaps_bytes(heap));
  pages_unmap(heap->spaces[0].base, reserved_bytes(heap));
  free(heap->swept);
  free(heap->roots);
  free(heap);
}

char *space_take(Space *space, size_t bytes, size_t alignment) {
  /* Relaxed: only the addresses are handed out, with nothing in them to publish. */
  char *top = atomic_load_explicit(&space->top, memory_order_relaxed);
  for (;;) {
    size_t padding = -(uintptr_t)top % alignment;
    if (padding + bytes > (size_t)(space->limit - top)) return nullptr;
    if (atomic_compare_exchange_weak_explicit(&space->top, &top, top + padding + bytes,
                                              memory_order_relaxed, memory_order_relaxed))
      return top + padding;
  }
}

bool heap_cache_open(Heap *heap, AllocationCache *cache, Error *error) {
  *cache = (AllocationCache){.heap = heap};
  if (heap->options.allocator->open(cache, error)) return true;
  heap_cache_close(cache);
  return false;
}

void heap_cache_close(AllocationCache *cache) {
  if (cache->state) cache->heap->options.allocator->close(cache);
  cache->state = nullptr;
}

static SpaceKind space_for(uint32_t slot_count) { return slot_count ? SPACE_SLOTS : SPACE_LEAVES; }

Object *heap_allocate(AllocationCache *cache, uint32_t slot_count, size_t bytes) {
  bytes = roundup(bytes, GRANULE_BYTES);
  Object *object = cache->heap->options.allocator->take(cache, space_for(slot_count), &bytes);
  if (!object) return nullptr;
  ASAN_UNPOISON_MEMORY_REGION(object, bytes);
  *object = (Object){slot_count, (uint32_t)(bytes / GRANULE_BYTES)};
  cache->allocated_bytes += bytes;
  return object;
}

void heap_free(AllocationCache *cache, Object *object) {
  size_t bytes = object_bytes(object);
  SpaceKind space = space_for(object->slot_count);
  cache->freed_bytes += bytes;
  ASAN_POISON_MEMORY_REGION(object, bytes);
  cache->heap->options.allocator->release(cache, space, object, bytes);
}

WordRange heap_words(const Heap *heap, SpaceKind space) {
  HeapView view = heap_view(heap);
  return (WordRange){granule_of(view, heap->spaces[space].base) / WORD_BITS,
                     howmany(granule_of(view, heap->spaces[space].top), WORD_BITS)};
}

uint64_t heap_count_bits(const Heap *heap, const uint64_t *bitmap) {
  uint64_t count = 0;
  for (size_t word = 0, words = heap_bitmap_words(heap); word < words; word++)
    if (bitmap[word]) count += (uint64_t)__builtin_popcountll(bitmap[word]);
  return count;
}

void heap_clear_marks(Heap *heap) {
  for (SpaceKind space = 0; space < SPACES; space++) {
    WordRange words = heap_words(heap, space);
    memset(heap->marks + words.begin, 0, (words.end - words.begin) * sizeof(uint64_t));
  }
}

void heap_sweep(AllocationCache *cache) {
  Heap *heap = cache->heap;
  for (SpaceKind space = 0; space < SPACES; space++) {
    WordRange words = heap_words(heap, space);
    for (size_t word = words.begin; word < words.end; word++) {
      uint64_t white = heap->starts[word] & ~heap->marks[word];
      heap->starts[word] ^= white;
      heap->marks[word] = 0;
      for (; white; white &= white - 1)
        heap_free(cache, object_at(heap_view(heap), word * WORD_BITS + __builtin_ctzll(white)));
    }
  }
}
