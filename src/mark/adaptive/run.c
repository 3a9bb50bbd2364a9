#include "mark/adaptive/run.h"

enum {
  /* A neighbour is an object at most this far ahead. */
  NEIGHBOUR_BYTES = 4096,
  /* The marks of the 8 KiB behind an object tell how much of its run is garbage. */
  SAMPLE_WORDS = 8,
  /* Streaming gets past this many objects in the time of one miss. */
  STREAMED_PER_MISS = 48,
  /* A word of the bitmap takes it as long as this many, however few start there. */
  STREAMED_PER_WORD = 5,
};

/* The nearest neighbour with slots that the object refers to, or nullptr. */
static const Object *next_in_run(HeapView heap, const Object *object) {
  uintptr_t nearest = NEIGHBOUR_BYTES;
  for (size_t i = 0; i < MIN(object->slot_count, RANGE_MIN_SLOTS); i++)
    nearest = MIN(nearest, (uintptr_t)object->slots[i] - (uintptr_t)object - 1);
  const Object *next = (const Object *)((const char *)object + nearest + 1);
  return nearest == NEIGHBOUR_BYTES || is_leaf(heap, next) ? nullptr : next;
}

bool starts_run(const Adaptive *adaptive, const Object *object) {
  HeapView heap = heap_view(adaptive->marking->heap);
  for (size_t length = 0; object && length < adaptive->tuning.run_length; length++)
    object = next_in_run(heap, object);
  return object != nullptr;
}

/* A stream reads the garbage too. Prefetching skips that, but waits for a miss, which the gray
 * objects share; and its own work is that of streaming one and a half objects. */
static bool has_little_garbage(const Adaptive *adaptive, HeapView heap, const Object *object,
                               size_t width) {
  size_t end = granule_of(heap, object) / WORD_BITS, all = 0, marked = 0;
  for (size_t word = end - MIN(end, SAMPLE_WORDS); word < end; word++) {
    size_t starts = (size_t)__builtin_popcountll(adaptive->marking->heap->starts[word]);
    all += MAX(starts, STREAMED_PER_WORD);
    marked += (size_t)__builtin_popcountll(word_load(&heap.marks[word]));
  }
  return all <= marked * 3 / 2 + marked * STREAMED_PER_MISS / (width + 2);
}

/* The cheapest test comes first. */
bool run_pays(const Adaptive *adaptive, const Frontier *frontier, size_t width) {
  if (frontier_size(frontier) == 0) return false;
  const Object *object = *frontier->head;
  return next_in_run(frontier->heap, object) &&
         has_little_garbage(adaptive, frontier->heap, object, width) &&
         starts_run(adaptive, object);
}
