/* Objects from jemalloc: an arena for each space, fed from that space through extent hooks.
 * The hooks never purge or give memory back, so huge pages stay whole. */
#include <jemalloc/jemalloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "heap/allocator.h"

typedef struct {
  extent_hooks_t hooks; /* first, so that a hook can find its arena */
  Space *space, *metadata;
  unsigned index; /* 0 until it is created */
} Arena;

typedef struct {
  Arena arenas[SPACES];
  Space metadata;
} Arenas;

typedef struct {
  unsigned tcaches[SPACES], created;
  int flags[SPACES];
  size_t asked, rounded; /* the last answer of nallocx, since sizes repeat */
} Tcaches;

static void *extent_allocate(extent_hooks_t *hooks, void *address, size_t bytes, size_t alignment,
                             bool *zero, bool *commit, unsigned) {
  Arena *arena = (Arena *)hooks;
  if (address) return nullptr;
  *zero = *commit = true;
  /* Only jemalloc's own bookkeeping asks for this alignment. Kept apart, it leaves no holes. */
  return space_take(alignment >= HUGE_PAGE_BYTES ? arena->metadata : arena->space, bytes,
                    alignment);
}

/* A space is one mapping, so its extents split and merge with nothing to do; false is success. */
static bool extent_split(extent_hooks_t *, void *, size_t, size_t, size_t, bool, unsigned) {
  return false;
}

static bool extent_merge(extent_hooks_t *, void *, size_t, void *, size_t, bool, unsigned) {
  return false;
}

static int arena_control(const Arena *arena, const char *control, void *value, size_t bytes) {
  char name[64];
  snprintf(name, sizeof name, "arena.%u.%s", arena->index, control);
  return mallctl(name, nullptr, nullptr, value, bytes);
}

static bool arena_create(Arena *arena, Error *error) {
  arena->hooks =
      (extent_hooks_t){.alloc = extent_allocate, .split = extent_split, .merge = extent_merge};
  extent_hooks_t *hooks = &arena->hooks;
  size_t index_bytes = sizeof arena->index;
  size_t growth = MAX(HUGE_PAGE_BYTES, (size_t)(arena->space->limit - arena->space->base) / 128);
  ssize_t never = -1;
  int failure = mallctl("arenas.create", &arena->index, &index_bytes, &hooks, sizeof hooks);
  if (!failure) failure = arena_control(arena, "dirty_decay_ms", &never, sizeof never);
  /* Left alone it asks for ever larger extents, and the space's top says little about its use. */
  if (!failure) failure = arena_control(arena, "retain_grow_limit", &growth, sizeof growth);
  return !failure || error_set(error, "cannot create a jemalloc arena: %s", strerror(failure));
}

static bool jemalloc_create(Heap *heap, Error *error) {
  Arenas *state = heap->allocator_state = allocate(1, sizeof *state, error);
  if (!state) return false;
  /* jemalloc keeps 128 bytes for each slab of 4 KiB or more, in blocks that grow as it goes. */
  size_t bytes =
      (size_t)(heap->spaces[SPACES - 1].limit - heap->spaces[0].base) / 16 + 8 * HUGE_PAGE_BYTES;
  char *metadata = pages_map(bytes, heap->options.pages, error);
  if (!metadata) return false;
  state->metadata = (Space){metadata, metadata + bytes, metadata};
  for (SpaceKind space = 0; space < SPACES; space++) {
    state->arenas[space] = (Arena){.space = &heap->spaces[space], .metadata = &state->metadata};
    if (!arena_create(&state->arenas[space], error)) return false;
  }
  return true;
}

static void jemalloc_destroy(Heap *heap) {
  Arenas *state = heap->allocator_state;
  if (!state) return;
  for (SpaceKind space = 0; space < SPACES; space++)
    if (state->arenas[space].index) arena_control(&state->arenas[space], "destroy", nullptr, 0);
  pages_unmap(state->metadata.base, (size_t)(state->metadata.limit - state->metadata.base));
  free(state);
}

static bool jemalloc_open(AllocationCache *cache, Error *error) {
  const Arenas *arenas = cache->heap->allocator_state;
  Tcaches *state = cache->state = allocate(1, sizeof *state, error);
  if (!state) return false;
  /* A tcache for each arena: one would hand a freed leaf out again as an object with slots. */
  for (; state->created < SPACES; state->created++) {
    unsigned *tcache = &state->tcaches[state->created];
    size_t bytes = sizeof *tcache;
    int failure = mallctl("tcache.create", tcache, &bytes, nullptr, 0);
    if (failure) return error_set(error, "cannot create a jemalloc cache: %s", strerror(failure));
    state->flags[state->created] =
        MALLOCX_ARENA(arenas->arenas[state->created].index) | MALLOCX_TCACHE(*tcache);
  }
  return true;
}

static void jemalloc_close(AllocationCache *cache) {
  Tcaches *state = cache->state;
  for (unsigned i = 0; i < state->created; i++)
    mallctl("tcache.destroy", nullptr, nullptr, &state->tcaches[i], sizeof state->tcaches[i]);
  free(state);
}

static void *jemalloc_take(AllocationCache *cache, SpaceKind space, size_t *bytes) {
  Tcaches *state = cache->state;
  if (*bytes != state->asked) {
    state->asked = *bytes;
    state->rounded = nallocx(*bytes, 0);
  }
  *bytes = state->rounded;
  cache->taken_bytes += *bytes;
  return mallocx(*bytes, state->flags[space]);
}

static void jemalloc_release(AllocationCache *cache, SpaceKind space, void *memory, size_t bytes) {
  cache->returned_bytes += bytes;
  sdallocx(memory, bytes, ((Tcaches *)cache->state)->flags[space]);
}

const Allocator jemalloc_allocator = {
    {"jemalloc", "size classes in jemalloc arenas; each dead object is freed"},
    jemalloc_create,
    jemalloc_destroy,
    jemalloc_open,
    jemalloc_close,
    jemalloc_take,
    jemalloc_release,
    .grain_bytes = 4096, /* a slab of small objects */
};
