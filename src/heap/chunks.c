#include "heap/chunks.h"

#include <string.h>

#include "heap/allocator.h"

Chunks heap_chunks(const Heap *heap) {
  size_t with_slots = howmany(heap_words(heap, SPACE_SLOTS).end, CHUNK_WORDS);
  WordRange leaves = heap_words(heap, SPACE_LEAVES);
  return (Chunks){with_slots + howmany(leaves.end - leaves.begin, CHUNK_WORDS), with_slots,
                  leaves.begin / CHUNK_WORDS};
}

void heap_allocate_black(AllocationCache *cache, bool black) {
  const Allocator *allocator = cache->heap->options.allocator;
  cache->allocates_black = black;
  if (black && allocator->blacken_ahead) allocator->blacken_ahead(cache);
}

void heap_publish(AllocationCache *cache, Object *object) {
  Heap *heap = cache->heap;
  size_t granule = granule_of(heap_view(heap), object), word = granule / WORD_BITS;
  for (uint32_t i = 0; i < object->slot_count; i++)
    __atomic_store_n(&object->slots[i], nullptr, __ATOMIC_RELAXED);
  /* Acquire: the sweeper has read this chunk's starts, so it will not meet the white object. */
  if (cache->allocates_black &&
      !__atomic_load_n(&heap->swept[word / CHUNK_WORDS], __ATOMIC_ACQUIRE))
    bitmap_claim(heap->marks, granule);
  /* Release: pairs with heap_starts_word. */
  __atomic_fetch_or(&heap->starts[word], bit_mask(granule), __ATOMIC_RELEASE);
}

void heap_sweep_chunk(AllocationCache *cache, size_t chunk) {
  Heap *heap = cache->heap;
  for (size_t word = chunk * CHUNK_WORDS; word < (chunk + 1) * CHUNK_WORDS; word++) {
    uint64_t white = heap_starts_word(heap, word);
    white &= ~word_load(&heap->marks[word]);
    /* Relaxed: the allocator orders this before the memory's next use. */
    if (white) __atomic_fetch_and(&heap->starts[word], ~white, __ATOMIC_RELAXED);
    for (; white; white &= white - 1)
      heap_free(cache, object_at(heap_view(heap), word * WORD_BITS + __builtin_ctzll(white)));
  }
  /* Release: pairs with heap_publish. */
  __atomic_store_n(&heap->swept[chunk], true, __ATOMIC_RELEASE);
}

void heap_clear_chunk(Heap *heap, size_t chunk) {
  memset(heap->marks + chunk * CHUNK_WORDS, 0, CHUNK_WORDS * sizeof(uint64_t));
  heap->swept[chunk] = false;
}

Object *heap_object_before(const Heap *heap, const void *address) {
  size_t granule = granule_of(heap_view(heap), address), word = granule / WORD_BITS;
  uint64_t starts = heap_starts_word(heap, word) & (2 * bit_mask(granule) - 1);
  while (!starts && word > 0) starts = heap_starts_word(heap, --word);
  if (!starts) return nullptr;
  return object_at(heap_view(heap), word * WORD_BITS + WORD_BITS - 1 - __builtin_clzll(starts));
}
