#include "heap/build.h"

#include <stdlib.h>

#include "base/allocate.h"

/* Far enough ahead to hide a miss in the table of addresses. */
enum { LINK_PREFETCH = 32 };

static bool allocate_objects(const Graph *graph, BuiltHeap *built, Error *error) {
  HeapView view = heap_view(built->heap);
  for (uint32_t i = 0; i < graph->objects; i++) {
    Object *object =
        heap_allocate(&built->cache, graph_slot_count(graph, i), graph_object_bytes(graph, i));
    if (!object) return error_set(error, "out of memory while allocating object %u", i);
    bitmap_set(built->heap->starts, granule_of(view, object));
    built->objects[i] = object;
  }
  return true;
}

static void link_objects(const Graph *graph, Object *const *objects) {
  const uint32_t *target = graph->target;
  for (uint32_t i = 0; i < graph->objects; i++) {
    Slot *slot = objects[i]->slots;
    for (uint64_t s = graph->first_slot[i]; s < graph->first_slot[i + 1]; s++) {
      if (s + LINK_PREFETCH < graph->slots && target[s + LINK_PREFETCH] != GRAPH_NULL)
        __builtin_prefetch(&objects[target[s + LINK_PREFETCH]]);
      *slot++ = target[s] == GRAPH_NULL ? nullptr : objects[target[s]];
    }
  }
}

static bool add_roots(const Graph *graph, BuiltHeap *built, Error *error) {
  Heap *heap = built->heap;
  heap->roots = allocate(graph->roots, sizeof(Slot), error);
  if (!heap->roots) return false;
  heap->root_count = graph->roots;
  for (uint32_t i = 0; i < graph->roots; i++) heap->roots[i] = built->objects[graph->root[i]];
  return true;
}

static size_t table_bytes(size_t objects) { return objects * sizeof(Object *); }

static bool fill(const Graph *graph, BuiltHeap *built, size_t growth_bytes, Error *error) {
  if (!allocate_objects(graph, built, error)) return false;
  link_objects(graph, built->objects);
  for (SpaceKind kind = 0; kind < SPACES; kind++) {
    Space *space = &built->heap->spaces[kind];
    size_t used = (size_t)(space->top - space->base) + (kind == SPACE_SLOTS ? growth_bytes : 0);
    pages_touch(space->base, MIN(used, (size_t)(space->limit - space->base)));
  }
  return add_roots(graph, built, error);
}

/* The most address space that an object can take. The bound is tight for small objects because a
 * marker's bitmaps span whatever is reserved. */
static size_t room_for(size_t bytes) {
  enum { EXACT_CLASSES_END = 128, SLAB_CLASSES_END = 14336 };
  bytes = roundup(bytes, GRANULE_BYTES);
  if (bytes <= EXACT_CLASSES_END) return bytes;
  /* A size class adds up to a quarter, and an extent can strand as much again as it holds. */
  return bytes <= SLAB_CLASSES_END ? bytes + bytes / 4 : 3 * bytes;
}

bool heap_build(const Graph *graph, const HeapOptions *options, size_t growth_bytes,
                BuiltHeap *built, Error *error) {
  size_t bytes[SPACES] = {[SPACE_SLOTS] = growth_bytes + growth_bytes / 4 * 3};
  for (uint32_t i = 0; i < graph->objects; i++)
    bytes[graph_slot_count(graph, i) ? SPACE_SLOTS : SPACE_LEAVES] +=
        room_for(graph_object_bytes(graph, i));

  *built = (BuiltHeap){.heap = heap_create(options, bytes, error), .object_count = graph->objects};
  if (built->heap) built->objects = pages_map(table_bytes(graph->objects), options->pages, error);
  if (built->objects && heap_cache_open(built->heap, &built->cache, error) &&
      fill(graph, built, growth_bytes, error))
    return true;
  built_heap_free(built);
  return false;
}

void built_heap_free(BuiltHeap *built) {
  heap_cache_close(&built->cache);
  heap_destroy(built->heap);
  pages_unmap(built->objects, table_bytes(built->object_count));
  *built = (BuiltHeap){};
}

double heap_build_memory(double objects, double object_bytes) {
  /* Rounding to granules, then a quarter for size classes, bitmaps and the allocator's own. */
  return 1.25 * (object_bytes + objects * GRANULE_BYTES / 2) + objects * sizeof(Object *);
}

MarkCheck heap_check_marks(const BuiltHeap *built, const Graph *graph, const Reference *reference) {
  HeapView view = heap_view(built->heap);
  uint64_t live_and_marked = 0;
  for (uint32_t i = 0; i < graph->objects; i++)
    live_and_marked += reference->live[i] & is_marked(view, built->objects[i]);
  uint64_t marked = heap_count_bits(built->heap, view.marks);
  return (MarkCheck){marked, reference->live_objects - live_and_marked, marked - live_and_marked};
}
