/* The prefetch gear by itself, in each way of shading and at each pace. */
#include "mark/adaptive/prefetch.h"

#include "support/marked_heap.h"
#include "support/test.h"

static Random choices;

static void mark_by_prefetching(Worker *leader) {
  enum { LIMIT = 1000 };
  static Object *buffer[FRONTIER_BUFFER(LIMIT)];
  Frontier frontier = frontier_in(buffer, LIMIT, leader);
  worker_shade_roots(leader);
  while (frontier_has_work(&frontier)) {
    size_t budget = 1 + random_below(&choices, 3000), way = random_below(&choices, 3);
    frontier.pace.votes = (int)random_below(&choices, 2);
    if (way == 2)
      prefetch_together(&frontier, budget);
    else
      prefetch_alone(&frontier, budget, way);
  }
}

static void assert_prefetching_marks_right(TestHeap *heap) {
  static const Marker marker = {{"prefetch"}, .mark = mark_by_prefetching};
  MarkOptions options = test_mark_options("adaptive", 1);
  options.marker = &marker;
  assert_int_equal(assert_options_mark_right(heap, &options).scanned_objects,
                   live_objects_with_slots(heap));
  test_heap_free(heap);
}

TEST(random_graphs_get_the_right_marks) {
  for (uint64_t seed = 0; seed < 200; seed++) {
    choices.state = random_mix(seed);
    assert_prefetching_marks_right(test_heap_of(random_graph(seed, 8000), "bump"));
  }
}

/* A lap then leaves the most targets waiting for their marks. */
TEST(objects_that_are_just_short_of_large_lose_no_targets) {
  assert_prefetching_marks_right(test_heap("tree:objects=300k,degree=254,layout=shuffled"));
  assert_prefetching_marks_right(test_heap("random:objects=20k,degree=250"));
}

/* A barrier may push any object. The leaf's data here looks like a reference. */
static void drain_with_gray_leaf(Worker *worker) {
  Heap *heap = worker->marking->heap;
  Object *hub = heap->roots[0], *leaf = hub->slots[0];
  leaf->slots[0] = hub->slots[1];
  deque_push(&worker->deque, gray_of(leaf));
  prefetch_drain(worker, 100, nullptr);
  assert_false(is_marked(heap_view(heap), hub->slots[1]));
  mark_by_prefetching(worker);
}

TEST(a_gray_leaf_has_no_slots_to_read) {
  static const Marker marker = {{"drain"}, .mark = drain_with_gray_leaf};
  TestHeap *heap = test_heap("star:objects=10");
  MarkOptions options = test_mark_options("adaptive", 1);
  options.marker = &marker;
  assert_options_mark_right(heap, &options);
  test_heap_free(heap);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(random_graphs_get_the_right_marks),
      cmocka_unit_test(objects_that_are_just_short_of_large_lose_no_targets),
      cmocka_unit_test(a_gray_leaf_has_no_slots_to_read),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
