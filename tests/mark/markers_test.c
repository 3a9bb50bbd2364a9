/* What every row of the marker, termination and steal tables must do. */
#include <stdio.h>

#include "graph/workload.h"
#include "support/marked_heap.h"
#include "support/test.h"

static const unsigned thread_counts[] = {1, 2, 3, 8, 64};

static void assert_every_policy_marks_right(TestHeap *heap, MarkOptions options) {
  unsigned uses = options.marker->uses;
  for (size_t t = 0; terminations.rows[t] && (t == 0 || uses & USES_TERMINATION); t++) {
    for (size_t s = 0; steal_policies.rows[s] && (s == 0 || uses & USES_STEAL); s++) {
      options.termination = (const Termination *)terminations.rows[t];
      options.steal = (const StealPolicy *)steal_policies.rows[s];
      options.prefetch = (unsigned[]){DEFAULT_PREFETCH, 0, MAX_PREFETCH}[(t + s) % 3];
      assert_options_mark_right(heap, &options);
    }
  }
}

/* Frees the heap. */
static void assert_everything_marks_right(TestHeap *heap) {
  for (const Choice *const *row = markers.rows; *row; row++) {
    size_t counts = ((const Marker *)*row)->uses & USES_THREADS ? COUNT_OF(thread_counts) : 1;
    for (size_t i = 0; i < counts; i++)
      assert_every_policy_marks_right(heap, test_mark_options((*row)->name, thread_counts[i]));
  }
  test_heap_free(heap);
}

TEST(every_shape_gets_the_reference_marks) {
  for (const Choice *const *shape = shapes.rows; *shape; shape++) {
    char text[128];
    snprintf(text, sizeof text, "%s:objects=20k,garbage=0.25,layout=ordered", (*shape)->name);
    assert_everything_marks_right(test_heap(text));
    snprintf(text, sizeof text, "%s:objects=20k,garbage=0.25,layout=shuffled", (*shape)->name);
    assert_everything_marks_right(test_heap(text));
  }
}

/* Each object refers twice to itself. */
static TestHeap *self_references(uint32_t objects, uint32_t roots) {
  Graph graph;
  Error error;
  assert_succeeds(graph_create(&graph, objects, 2 * (uint64_t)objects, roots, &error), &error);
  for (uint32_t i = 0; i < 2 * objects; i++) graph.target[i] = i / 2;
  for (uint32_t i = 0; i <= objects; i++) graph.first_slot[i] = 2 * (uint64_t)i;
  for (uint32_t i = 0; i < roots; i++) graph.root[i] = i;
  return test_heap_of(graph, "bump");
}

TEST(an_empty_root_set_marks_nothing) { assert_everything_marks_right(self_references(100, 0)); }
TEST(one_object_is_marked) { assert_everything_marks_right(test_heap("chain:objects=1")); }
TEST(self_references_end) { assert_everything_marks_right(self_references(3000, 1500)); }

TEST(random_graphs_have_each_live_object_scanned_once) {
  for (uint64_t seed = 0; seed < 60; seed++) {
    TestHeap *heap = test_heap_of(random_graph(seed, 20000), seed % 2 ? "bump" : "jemalloc");
    for (const Choice *const *row = markers.rows; *row; row++) {
      bool parallel = ((const Marker *)*row)->uses & USES_THREADS;
      MarkOptions options = test_mark_options((*row)->name, parallel ? 1 + seed % 5 : 1);
      assert_int_equal(assert_options_mark_right(heap, &options).scanned_objects,
                       parallel ? live_objects_with_slots(heap) : heap->reference.live_objects);
    }
    test_heap_free(heap);
  }
}

static uint64_t widest_gray_set(const char *workload) {
  TestHeap *heap = test_heap(workload);
  MarkOptions options = test_mark_options("serial", 1);
  Counter *widest = options.marker->choice.counters[0];
  counter_take(widest);
  assert_options_mark_right(heap, &options);
  test_heap_free(heap);
  return counter_take(widest);
}

TEST(the_gray_set_is_one_object_on_a_chain_and_all_but_one_on_a_star) {
  assert_int_equal(widest_gray_set("chain:objects=5000"), 1);
  assert_int_equal(widest_gray_set("star:objects=5000"), 4999);
}

TEST(a_huge_array_is_split_lazily) {
  /* Its 632,000 buckets in use would take 5 MB if they were all gray at once. */
  TestHeap *heap = test_heap("hash:objects=2m");
  MarkOptions options = test_mark_options("chase-lev", 1);
  assert_true(assert_options_mark_right(heap, &options).scratch_bytes < 1000000);
  test_heap_free(heap);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_shape_gets_the_reference_marks),
      cmocka_unit_test(an_empty_root_set_marks_nothing),
      cmocka_unit_test(one_object_is_marked),
      cmocka_unit_test(self_references_end),
      cmocka_unit_test(random_graphs_have_each_live_object_scanned_once),
      cmocka_unit_test(the_gray_set_is_one_object_on_a_chain_and_all_but_one_on_a_star),
      cmocka_unit_test(a_huge_array_is_split_lazily),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
