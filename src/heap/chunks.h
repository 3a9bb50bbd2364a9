/* A heap that is swept while threads allocate in it, a chunk at a time and in any order.
 *
 * Sweeping leaves the marks. They are cleared before the next cycle, once no cache allocates black,
 * so an allocation that races with the sweep cannot leave a mark behind. */
#pragma once

#include "heap/heap.h"

enum {
  /* 32 KiB of heap: freeing all of it takes some tens of microseconds. */
  CHUNK_WORDS = 32,
  CHUNK_BYTES = CHUNK_WORDS * WORD_BITS * GRANULE_BYTES,
};

/* The chunks that were in use at one moment, numbered from 0 across both spaces. */
typedef struct {
  size_t count, with_slots, first_of_leaves;
} Chunks;

Chunks heap_chunks(const Heap *heap);

static inline size_t chunks_at(Chunks chunks, size_t number) {
  return number < chunks.with_slots ? number : number - chunks.with_slots + chunks.first_of_leaves;
}

/* While this is on, new objects are marked unless the sweep has passed them. */
void heap_allocate_black(AllocationCache *cache, bool black);
/* Gives a newly allocated object null slots and its colour, and enters it in `starts`. */
void heap_publish(AllocationCache *cache, Object *object);

/* Frees the white objects that start in the chunk. */
void heap_sweep_chunk(AllocationCache *cache, size_t chunk);
/* Makes the chunk white and unswept. */
void heap_clear_chunk(Heap *heap, size_t chunk);

/* The object with slots that starts at or most nearly before the address, or nullptr. */
Object *heap_object_before(const Heap *heap, const void *address);

/* Acquire: pairs with heap_publish, so each of these objects has its header, slots and colour. */
static inline uint64_t heap_starts_word(const Heap *heap, size_t word) {
  return __atomic_load_n(&heap->starts[word], __ATOMIC_ACQUIRE);
}
