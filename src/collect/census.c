#include "collect/census.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

enum { LOOKAHEAD = 16 };

static bool reach(Census *census, const Heap *heap, const Slot *slots, size_t count, Error *error) {
  CensusCounts *counts = &census->counts;
  if (counts->live_objects + count > census->queue_capacity &&
      !array_reserve(&census->queue, &census->queue_capacity, counts->live_objects + count,
                     sizeof(Object *), error))
    return false;
  for (size_t i = 0; i < count; i++) {
    const Object *target = without_colour(slots[i]);
    if (!target) continue;
    size_t granule = granule_of(heap_view(heap), target);
    if ((const char *)target >= heap->spaces[SPACES - 1].limit ||
        (const char *)target < heap->spaces[0].base || !bitmap_test(heap->starts, granule))
      counts->dangling++;
    else if (bitmap_set(census->reached, granule))
      census->queue[counts->live_objects++] = target;
  }
  return true;
}

static bool trace(Census *census, const Collector *collector, Error *error) {
  const Heap *heap = collector->heap;
  if (!reach(census, heap, heap->roots, heap->root_count, error)) return false;
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    const ProgramState *state = &collector->mutators[i].state;
    if (!reach(census, heap, state->stack, state->depth, error)) return false;
  }
  for (size_t next = 0; next < census->counts.live_objects; next++) {
    if (next + LOOKAHEAD < census->counts.live_objects)
      __builtin_prefetch(census->queue[next + LOOKAHEAD]);
    const Object *object = census->queue[next];
    census->counts.live_bytes += object_bytes(object);
    if (!reach(census, heap, object->slots, object->slot_count, error)) return false;
  }
  return true;
}

static void compare(Census *census, const Heap *heap, WordRange words) {
  CensusCounts *counts = &census->counts;
  for (size_t word = words.begin; word < words.end; word++) {
    uint64_t marked = heap->marks[word] & heap->starts[word], reached = census->reached[word];
    counts->objects += (uint64_t)__builtin_popcountll(heap->starts[word]);
    counts->marked_objects += (uint64_t)__builtin_popcountll(marked);
    counts->lost_objects += (uint64_t)__builtin_popcountll(reached & ~marked);
    counts->floating_objects += (uint64_t)__builtin_popcountll(marked & ~reached);
  }
}

bool census_take(Census *census, const Collector *collector, Error *error) {
  const Heap *heap = collector->heap;
  if (!census->reached)
    census->reached = allocate(heap_bitmap_words(heap), sizeof(uint64_t), error);
  if (!census->reached) return false;
  census->counts = (CensusCounts){};
  for (SpaceKind space = 0; space < SPACES; space++) {
    WordRange words = heap_words(heap, space);
    memset(census->reached + words.begin, 0, (words.end - words.begin) * sizeof(uint64_t));
  }
  if (!trace(census, collector, error)) return false;
  for (SpaceKind space = 0; space < SPACES; space++) compare(census, heap, heap_words(heap, space));
  return true;
}

void census_free(Census *census) {
  free(census->reached);
  free(census->queue);
}

bool census_reached(const Census *census, const Heap *heap, const Object *object) {
  return bitmap_test(census->reached, granule_of(heap_view(heap), object));
}

void census_keep_lost(const Census *census, Heap *heap) {
  if (census->counts.lost_objects == 0) return;
  for (size_t i = 0; i < census->counts.live_objects; i++)
    try_mark_alone(heap_view(heap), census->queue[i]);
}
