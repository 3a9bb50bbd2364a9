/* Objects side by side, in the order of their allocation, in regions that a thread takes whole.
 * A region is used again once nothing in it is left.
 *
 * What lies above a region's top at the start of marking counts as live. That top is kept in the
 * mark bitmap, as a run of ones above it: an allocation marks nothing, and a marker needs no second
 * test. */
#include <pthread.h>
#include <stdlib.h>

#include "base/allocate.h"
#include "heap/allocator.h"

/* Small enough that a few survivors hold little memory, and a thousand objects share one refill. */
enum { REGION_BYTES = 32 << 10 };

typedef struct Region {
  _Atomic uint32_t occupied_bytes; /* by objects, and by a cursor's room */
  struct Region *next_empty;
} Region;

typedef struct {
  pthread_mutex_t lock;
  Region *empty[SPACES];
  Region regions[];
} Regions;

typedef struct {
  char *next, *limit;
} Cursor;

static size_t offset_of(const Heap *heap, const char *address) {
  return (size_t)(address - heap->spaces[0].base);
}

static bool bump_create(Heap *heap, Error *error) {
  size_t count = offset_of(heap, heap->spaces[SPACES - 1].limit) / REGION_BYTES;
  Regions *state = allocate(1, sizeof *state + count * sizeof(Region), error);
  if (state) pthread_mutex_init(&state->lock, nullptr);
  return (heap->allocator_state = state) != nullptr;
}

static void bump_destroy(Heap *heap) { free(heap->allocator_state); }

static bool bump_open(AllocationCache *cache, Error *error) {
  return (cache->state = allocate(SPACES, sizeof(Cursor), error)) != nullptr;
}

static void bump_close(AllocationCache *cache) { free(cache->state); }

static void bump_release(AllocationCache *cache, SpaceKind space, void *memory, size_t bytes) {
  Regions *state = cache->heap->allocator_state;
  for (size_t offset = offset_of(cache->heap, memory), end = offset + bytes; offset < end;) {
    Region *region = &state->regions[offset / REGION_BYTES];
    uint32_t part = (uint32_t)MIN(end - offset, REGION_BYTES - offset % REGION_BYTES);
    offset += part;
    /* Release and acquire: every sweeper is done with the region before it is used again. */
    if (atomic_fetch_sub_explicit(&region->occupied_bytes, part, memory_order_acq_rel) != part)
      continue;
    cache->returned_bytes += REGION_BYTES;
    pthread_mutex_lock(&state->lock);
    region->next_empty = state->empty[space];
    state->empty[space] = region;
    pthread_mutex_unlock(&state->lock);
  }
}

static char *take_empty_region(Heap *heap, SpaceKind space) {
  Regions *state = heap->allocator_state;
  pthread_mutex_lock(&state->lock);
  Region *region = state->empty[space];
  if (region) state->empty[space] = region->next_empty;
  pthread_mutex_unlock(&state->lock);
  return region ? heap->spaces[0].base + (region - state->regions) * REGION_BYTES : nullptr;
}

/* Only the first word can be shared with objects that a marker is marking. */
static void blacken(Heap *heap, const Cursor *cursor) {
  if (cursor->next == cursor->limit) return;
  size_t first = granule_of(heap_view(heap), cursor->next);
  size_t end_word = granule_of(heap_view(heap), cursor->limit) / WORD_BITS;
  __atomic_fetch_or(&heap->marks[first / WORD_BITS], -bit_mask(first), __ATOMIC_RELAXED);
  for (size_t word = first / WORD_BITS + 1; word < end_word; word++)
    word_store(&heap->marks[word], UINT64_MAX);
}

static void bump_blacken_ahead(AllocationCache *cache) {
  for (SpaceKind space = 0; space < SPACES; space++)
    blacken(cache->heap, (Cursor *)cache->state + space);
}

static NEVER_INLINE bool refill(AllocationCache *cache, SpaceKind space, size_t bytes) {
  Heap *heap = cache->heap;
  Cursor *cursor = (Cursor *)cache->state + space;
  size_t run = roundup(bytes, REGION_BYTES);
  char *memory = run == REGION_BYTES ? take_empty_region(heap, space) : nullptr;
  if (!memory) memory = space_take(&heap->spaces[space], run, REGION_BYTES);
  if (!memory) return false;
  cache->taken_bytes += run;
  Region *first =
      ((Regions *)heap->allocator_state)->regions + offset_of(heap, memory) / REGION_BYTES;
  /* Relaxed: a sweeper comes here only after it has seen an object's start bit. */
  for (size_t i = 0; i < run / REGION_BYTES; i++)
    atomic_store_explicit(&first[i].occupied_bytes, REGION_BYTES, memory_order_relaxed);
  if (memory != cursor->limit) {
    if (cursor->next != cursor->limit)
      bump_release(cache, space, cursor->next, (size_t)(cursor->limit - cursor->next));
    cursor->next = memory;
  }
  cursor->limit = memory + run;
  if (cache->allocates_black) blacken(heap, cursor);
  return true;
}

static void *bump_take(AllocationCache *cache, SpaceKind space, size_t *bytes) {
  Cursor *cursor = (Cursor *)cache->state + space;
  if (*bytes > (size_t)(cursor->limit - cursor->next) && !refill(cache, space, *bytes))
    return nullptr;
  cursor->next += *bytes;
  return cursor->next - *bytes;
}

const Allocator bump_allocator = {
    {"bump", "objects side by side in allocation order; only empty regions are reused"},
    bump_create,
    bump_destroy,
    bump_open,
    bump_close,
    bump_take,
    bump_release,
    .grain_bytes = REGION_BYTES,
    .blacken_ahead = bump_blacken_ahead,
};
