#include "support/marked_heap.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "graph/workload.h"
#include "support/test.h"

static Error error;

const Topology *test_topology(void) {
  static Topology *topology;
  if (!topology) topology = topology_load(&error);
  assert_succeeds(topology, &error);
  return topology;
}

TestHeap *test_heap_of(Graph graph, const char *allocator) {
  TestHeap *heap = allocate(1, sizeof *heap, &error);
  assert_succeeds(heap, &error);
  heap->graph = graph;
  HeapOptions options = {choice_find(&allocators, allocator, &error),
                         graph.objects > 1000000 ? &huge_pages : &small_pages};
  assert_succeeds(reference_compute(&graph, &heap->reference, &error) &&
                      heap_build(&graph, &options, 0, &heap->built, &error),
                  &error);
  return heap;
}

TestHeap *test_heap(const char *workload) {
  Graph graph;
  assert_succeeds(workload_load(workload, &(WorkloadOptions){}, &graph, &error), &error);
  return test_heap_of(graph, "jemalloc");
}

void test_heap_free(TestHeap *heap) {
  built_heap_free(&heap->built);
  reference_free(&heap->reference);
  graph_free(&heap->graph);
  free(heap);
}

uint64_t live_objects_with_slots(const TestHeap *heap) {
  uint64_t count = 0;
  for (uint32_t i = 0; i < heap->graph.objects; i++)
    count += heap->reference.live[i] && graph_slot_count(&heap->graph, i) > 0;
  return count;
}

/* A stretch of objects that are linked alike. */
typedef struct {
  uint32_t left, most_slots, size;
  uint32_t stride;      /* the first slot refers this far ahead, round the end */
  uint32_t far_percent; /* of the other slots; the rest are null or refer to the object before */
} Style;

static Style random_style(Random *random, uint32_t objects) {
  static const uint32_t most_slots[] = {1, 1, 2, 3, 12};
  return (Style){
      1 + random_below(random, objects), most_slots[random_below(random, COUNT_OF(most_slots))],
      8 * random_below(random, 12), random_below(random, 2) ? 1 : random_below(random, objects),
      random_below(random, 2) ? 0 : random_below(random, 101)};
}

static uint32_t random_slot_count(Random *random, const Style *style) {
  if (random_below(random, 1000) == 0) return random_below(random, 3 * RANGE_MIN_SLOTS);
  if (style->far_percent > 0 && random_below(random, 4) == 0) return 0;
  return 1 + random_below(random, style->most_slots);
}

static uint32_t random_target(Random *random, const Style *style, uint32_t object,
                              uint32_t objects) {
  if (random_below(random, 100) < style->far_percent) return random_below(random, objects);
  return object > 0 && random_below(random, 2) ? object - 1 : GRAPH_NULL;
}

Graph random_graph(uint64_t seed, uint32_t most_objects) {
  Random random = {random_mix(seed)};
  uint32_t objects = 1 + random_below(&random, most_objects);
  uint32_t roots = 1 + random_below(&random, random_below(&random, 8) ? MIN(objects, 3) : objects);
  Graph graph;
  assert_succeeds(graph_create(&graph, objects, 0, roots, &error), &error);
  for (uint32_t i = 0; i < roots; i++) graph.root[i] = i * (objects / roots);
  size_t capacity = 0;
  Style style = {};
  for (uint32_t i = 0; i < objects; i++, style.left--) {
    if (style.left == 0) style = random_style(&random, objects);
    uint32_t slots = random_slot_count(&random, &style);
    assert_succeeds(
        array_reserve(&graph.target, &capacity, graph.slots + slots, sizeof *graph.target, &error),
        &error);
    for (uint32_t slot = 0; slot < slots; slot++)
      graph.target[graph.slots++] =
          slot == 0 ? (i + style.stride) % objects : random_target(&random, &style, i, objects);
    graph.size[i] = style.size;
    graph.first_slot[i + 1] = graph.slots;
  }
  return graph;
}

Graph random_lists(uint64_t seed) {
  Random random = {random_mix(seed)};
  uint32_t entries = 100 + random_below(&random, 3000), objects = 2 * entries;
  uint32_t slots = 1 + random_below(&random, 4), rarity = 2 + random_below(&random, 500);
  uint32_t stride = 7919, value_slots = random_below(&random, 2);
  Graph graph;
  assert_succeeds(graph_create(&graph, objects, (uint64_t)objects * (slots + 9), 1, &error),
                  &error);
  graph.slots = graph.root[0] = 0;
  for (uint32_t i = 0; i < objects; i++) {
    bool odd = random_below(&random, rarity) == 0;
    uint32_t targets[] = {(i + stride) % entries, (i + entries - stride % entries) % entries,
                          entries + i, objects - 1};
    uint32_t count = i < entries ? slots + 9 * (odd && random_below(&random, 2)) : value_slots;
    for (uint32_t slot = 0; slot < count; slot++) {
      uint32_t target = i < entries && slot < slots ? targets[slot] : objects - 1;
      if (odd && slot == count - 1)
        target = random_below(&random, 4) ? random_below(&random, objects) : GRAPH_NULL;
      graph.target[graph.slots++] = target;
    }
    graph.size[i] = 0;
    graph.first_slot[i + 1] = graph.slots;
  }
  return graph;
}

MarkOptions test_mark_options(const char *marker, unsigned threads) {
  return (MarkOptions){choice_find(&markers, marker, &error),
                       threads,
                       (const Termination *)terminations.rows[0],
                       (const StealPolicy *)steal_policies.rows[0],
                       DEFAULT_PREFETCH,
                       choice_find(&pinnings, "none", &error)};
}

MarkResult assert_marks_right(TestHeap *heap, Marking *marking) {
  MarkResult result;
  heap_clear_marks(heap->built.heap);
  assert_succeeds(marking_run(marking, &result, &error), &error);
  MarkCheck check = heap_check_marks(&heap->built, &heap->graph, &heap->reference);
  if (check.lost || check.floating)
    fail_msg("%s on %u threads and %u objects: %zu lost, %zu floating",
             marking->options.marker->choice.name, marking->options.threads, heap->graph.objects,
             (size_t)check.lost, (size_t)check.floating);
  return result;
}

MarkResult assert_options_mark_right(TestHeap *heap, const MarkOptions *options) {
  Marking *marking = marking_create(heap->built.heap, test_topology(), options, 0, &error);
  assert_succeeds(marking, &error);
  MarkResult result = assert_marks_right(heap, marking);
  marking_destroy(marking);
  return result;
}
