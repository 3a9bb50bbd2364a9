#include "heap/build.h"

#include <stdio.h>

#include "support/marked_heap.h"
#include "support/test.h"

static void assert_matches_graph(const TestHeap *heap) {
  const Graph *graph = &heap->graph;
  Object *const *objects = heap->built.objects;
  assert_int_equal(heap_count_bits(heap->built.heap, heap->built.heap->starts), graph->objects);
  for (uint32_t i = 0; i < graph->objects; i++) {
    assert_int_equal(objects[i]->slot_count, graph_slot_count(graph, i));
    assert_true(object_bytes(objects[i]) >= graph_object_bytes(graph, i));
    assert_int_equal(is_leaf(heap_view(heap->built.heap), objects[i]), objects[i]->slot_count == 0);
    for (uint32_t slot = 0; slot < objects[i]->slot_count; slot++) {
      uint32_t target = graph->target[graph->first_slot[i] + slot];
      assert_ptr_equal(objects[i]->slots[slot], target == GRAPH_NULL ? nullptr : objects[target]);
    }
  }
}

TEST(a_heap_is_its_graph_and_a_sweep_leaves_the_live_objects_white) {
  for (uint64_t seed = 0; seed < 40; seed++) {
    TestHeap *heap = test_heap_of(random_graph(seed, 3000), seed % 2 ? "bump" : "jemalloc");
    assert_matches_graph(heap);
    MarkOptions options = test_mark_options("serial", 1);
    assert_options_mark_right(heap, &options);
    heap_sweep(&heap->built.cache);
    const Heap *swept = heap->built.heap;
    assert_int_equal(heap_count_bits(swept, swept->marks), 0);
    for (uint32_t i = 0; i < heap->graph.objects; i++)
      assert_int_equal(
          bitmap_test(swept->starts, granule_of(heap_view(swept), heap->built.objects[i])),
          heap->reference.live[i]);
    test_heap_free(heap);
  }
}

/* Just past a size class, or just over half of an extent. */
TEST(sizes_that_waste_the_most_room_still_fit) {
  static const unsigned sizes[] = {129, 4097, 14337, 16385, 700000, 920000, 2100000};
  for (size_t i = 0; i < COUNT_OF(sizes); i++) {
    char text[64];
    snprintf(text, sizeof text, "chain:objects=%u,size=%u", 100000000 / sizes[i], sizes[i]);
    TestHeap *heap = test_heap(text);
    assert_matches_graph(heap);
    test_heap_free(heap);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_heap_is_its_graph_and_a_sweep_leaves_the_live_objects_white),
      cmocka_unit_test(sizes_that_waste_the_most_room_still_fit),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
