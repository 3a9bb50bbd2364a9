/* Real memory for objects: one address range, an allocator, and two side bitmaps.
 *
 * The range holds two spaces: objects with slots, then leaves, which have none. An address
 * therefore tells a marker that an object needs no scan, without touching it. */
#pragma once

#include <stdatomic.h>

#include "heap/bitmap.h"
#include "heap/object.h"
#include "heap/options.h"

typedef enum { SPACE_SLOTS, SPACE_LEAVES, SPACES } SpaceKind;

typedef struct {
  char *base, *limit;
  _Atomic(char *) top; /* the allocator has taken what lies below */
} Space;

typedef struct {
  Space spaces[SPACES];
  uint64_t *starts; /* where objects begin; nothing else tells an object from free memory */
  uint64_t *marks;  /* set for gray and black objects */
  uint8_t *swept;   /* for each chunk: whether the sweep has passed it; see chunks.h */
  Slot *roots;
  size_t root_count;
  HeapOptions options;
  void *allocator_state;
} Heap;

/* The addresses that a hot loop keeps in registers. */
typedef struct {
  char *base, *leaves;
  uint64_t *marks;
} HeapView;

/* One thread's way into the allocator. */
typedef struct {
  Heap *heap;
  void *state;
  uint64_t allocated_bytes, freed_bytes;
  /* Memory that stopped or began to be available for new objects: with `bump`, whole regions. */
  uint64_t taken_bytes, returned_bytes;
  bool allocates_black;
} AllocationCache;

/* An empty heap with room for these many bytes in each space, an allocator's padding included. */
Heap *heap_create(const HeapOptions *options, const size_t bytes[SPACES], Error *error);
void heap_destroy(Heap *heap);

bool heap_cache_open(Heap *heap, AllocationCache *cache, Error *error);
void heap_cache_close(AllocationCache *cache);

/* An object with only its header written, and not yet in `starts`; nullptr when its space is full.
 */
Object *heap_allocate(AllocationCache *cache, uint32_t slot_count, size_t bytes);
/* The caller clears its start bit first. */
void heap_free(AllocationCache *cache, Object *object);

/* The words of a bitmap that can have bits set for one space. */
typedef struct {
  size_t begin, end;
} WordRange;

size_t heap_bitmap_words(const Heap *heap);
WordRange heap_words(const Heap *heap, SpaceKind space);
uint64_t heap_count_bits(const Heap *heap, const uint64_t *bitmap);
void heap_clear_marks(Heap *heap);

/* Frees the white objects and makes the rest white, while nothing else uses the heap. */
void heap_sweep(AllocationCache *cache);

static inline HeapView heap_view(const Heap *heap) {
  return (HeapView){heap->spaces[SPACE_SLOTS].base, heap->spaces[SPACE_LEAVES].base, heap->marks};
}

static inline size_t granule_of(HeapView heap, const void *address) {
  return (size_t)((const char *)address - heap.base) >> GRANULE_SHIFT;
}

static inline Object *object_at(HeapView heap, size_t granule) {
  return (Object *)(heap.base + granule * GRANULE_BYTES);
}

static inline bool is_leaf(HeapView heap, const Object *object) {
  return (const char *)object >= heap.leaves;
}

/* Of heap, that one word of a bitmap covers. The heap begins at a multiple of it. */
enum { WORD_SPAN = WORD_BITS * GRANULE_BYTES };

/* Where a bitmap would begin if the heap began at address 0. A loop works it out once, which saves
 * a subtraction for each object. */
static inline uintptr_t bitmap_origin(HeapView heap, const uint64_t *bitmap) {
  return (uintptr_t)bitmap - (uintptr_t)heap.base / WORD_SPAN * sizeof(uint64_t);
}

static inline uint64_t *word_for(uintptr_t origin, const Object *object) {
  return (uint64_t *)(origin + (uintptr_t)object / WORD_SPAN * sizeof(uint64_t));
}

static inline size_t bit_for(const Object *object) {
  return (uintptr_t)object / GRANULE_BYTES % WORD_BITS;
}

static inline uint64_t *mark_word(HeapView heap, const Object *object) {
  return word_for(bitmap_origin(heap, heap.marks), object);
}

static inline bool is_marked(HeapView heap, const Object *object) {
  return bitmap_test(mark_word(heap, object), bit_for(object));
}

/* Marks a white object. Exactly one of the threads that try gets true, and must see it scanned. */
static inline bool try_mark(HeapView heap, const Object *object) {
  return bitmap_claim(mark_word(heap, object), bit_for(object));
}

/* The same, while no other thread marks. */
static inline bool try_mark_alone(HeapView heap, const Object *object) {
  return bitmap_set(mark_word(heap, object), bit_for(object));
}

static inline void prefetch_mark(HeapView heap, const Object *object) {
  __builtin_prefetch(mark_word(heap, object), 1);
}
