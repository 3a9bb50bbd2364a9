/* Objects side by side, in the order of their allocation, in regions that a thread takes whole. */
#include <stdlib.h>

#include "base/allocate.h"
#include "heap/allocator.h"

enum { REGION_BYTES = 256 << 10 };

typedef struct {
  char *next, *limit;
} Cursor;

static bool bump_create(UNUSED Heap *heap, UNUSED Error *error) { return true; }
static void bump_destroy(UNUSED Heap *heap) {}

static bool bump_open(AllocationCache *cache, Error *error) {
  return (cache->state = allocate(SPACES, sizeof(Cursor), error)) != NULL;
}

static void bump_close(AllocationCache *cache) { free(cache->state); }

static void *bump_take(AllocationCache *cache, SpaceKind space, size_t *bytes) {
  Cursor *cursor = (Cursor *)cache->state + space;
  if (*bytes > (size_t)(cursor->limit - cursor->next)) {
    size_t run = roundup(*bytes, REGION_BYTES);
    char *regions = space_take(&cache->heap->spaces[space], run, REGION_BYTES);
    if (!regions) return NULL;
    if (regions != cursor->limit) cursor->next = regions;
    cursor->limit = regions + run;
  }
  cursor->next += *bytes;
  return cursor->next - *bytes;
}

static void bump_release(UNUSED AllocationCache *cache, UNUSED SpaceKind space, UNUSED void *memory,
                         UNUSED size_t bytes) {}

const Allocator bump_allocator = {
    {"bump", "objects side by side in allocation order; only empty regions are reused"},
    bump_create,
    bump_destroy,
    bump_open,
    bump_close,
    bump_take,
    bump_release,
};
