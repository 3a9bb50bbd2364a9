/* `adaptive` with its thresholds shrunk, so that small heaps make it change gear all the time. */
#include <string.h>

#include "mark/adaptive/relay.h"
#include "mark/markers/markers.h"
#include "support/marked_heap.h"
#include "support/shrunk_adaptive.h"
#include "support/test.h"

enum { PREFETCH, ADDRESS_ORDER, SCOUT, RELAY, TRAILS, APART };
static const char *const gears[] = {"prefetch", "address-order", "scout",
                                    "relay",    "trails",        "apart"};

/* The index in `gears`, or -1. */
static int gear_of(const Span *span) {
  for (size_t i = 0; span->gear && i < COUNT_OF(gears); i++)
    if (strcmp(span->gear, gears[i]) == 0) return (int)i;
  return -1;
}

static void count_changes(const Worker *leader, unsigned changes[][COUNT_OF(gears)]) {
  int previous = -1;
  for (size_t i = 0; i < leader->stats.span_count; i++) {
    int gear = gear_of(&leader->spans[i]);
    if (gear < 0) continue;
    if (previous >= 0) changes[previous][gear]++;
    previous = gear;
  }
}

TEST(every_change_of_gear_keeps_the_marks_right) {
  static const unsigned thread_counts[] = {1, 2, 2, 3, 8, 20};
  unsigned changes[COUNT_OF(gears)][COUNT_OF(gears)] = {{0}};
  for (uint64_t seed = 0; seed < 800; seed++) {
    Graph graph = seed < 400 ? random_graph(seed, 8000) : random_lists(seed);
    TestHeap *heap = test_heap_of(graph, seed % 2 ? "bump" : "jemalloc");
    MarkOptions options =
        test_mark_options("adaptive", thread_counts[seed % COUNT_OF(thread_counts)]);
    options.marker = shrunk_adaptive(seed);
    options.trace = options.threads <= 2;
    Error error;
    Marking *marking = marking_create(heap->built.heap, test_topology(), &options, 0, &error);
    assert_succeeds(marking, &error);
    for (int cycle = 0; cycle < 2; cycle++) {
      assert_int_equal(assert_marks_right(heap, marking).scanned_objects,
                       live_objects_with_slots(heap));
      count_changes(marking->workers, changes);
    }
    marking_destroy(marking);
    test_heap_free(heap);
  }
  assert_true(changes[SCOUT][TRAILS] > 0);
  assert_true(changes[TRAILS][PREFETCH] > 0);
  assert_true(changes[TRAILS][ADDRESS_ORDER] > 0);
  static const int wanted[][2] = {
      {PREFETCH, ADDRESS_ORDER}, {PREFETCH, SCOUT}, {ADDRESS_ORDER, RELAY}, {PREFETCH, APART}};
  for (size_t i = 0; i < COUNT_OF(wanted); i++) {
    assert_true(changes[wanted[i][0]][wanted[i][1]] > 0);
    assert_true(changes[wanted[i][1]][wanted[i][0]] > 0);
  }
}

static MarkResult mark(const char *workload, unsigned threads, uint64_t *heap_bytes) {
  TestHeap *heap = test_heap(workload);
  MarkOptions options = test_mark_options("adaptive", threads);
  MarkResult result = assert_options_mark_right(heap, &options);
  if (heap_bytes) *heap_bytes = heap->built.cache.allocated_bytes;
  test_heap_free(heap);
  return result;
}

/* With garbage among the live objects, about half of a relay's guesses are wrong. */
TEST(a_relay_is_right_whether_or_not_its_guesses_are) {
  static const char *const workloads[] = {"chain:objects=2m", "lru:objects=2m,garbage=0.5",
                                          "lattice:objects=2m,garbage=0.3"};
  for (size_t i = 0; i < COUNT_OF(workloads); i++) {
    TestHeap *heap = test_heap(workloads[i]);
    for (unsigned threads = 2; threads <= 9; threads++) {
      MarkOptions options = test_mark_options("adaptive", threads);
      assert_int_equal(assert_options_mark_right(heap, &options).scanned_objects,
                       live_objects_with_slots(heap));
    }
    test_heap_free(heap);
  }
}

typedef bool (*Create)(Marking *marking, Error *error);

/* Traced, and with the tuning that `create` gives it. */
static Marking *tuned_marking(TestHeap *heap, unsigned threads, Create create) {
  static Marker marker;
  marker = adaptive_marker;
  marker.create = create;
  MarkOptions options = test_mark_options("adaptive", threads);
  options.marker = &marker;
  options.trace = true;
  Error error;
  Marking *marking = marking_create(heap->built.heap, test_topology(), &options, 0, &error);
  assert_succeeds(marking, &error);
  return marking;
}

static bool create_with_two_legs(Marking *marking, Error *error) {
  Tuning tuning = adaptive_tuning(marking);
  tuning.runners = 2;
  return adaptive_create(marking, &tuning, kernels_best(), error);
}

TEST(a_relay_takes_along_a_run_that_lags_behind_in_another_lane) {
  enum { CHUNK = 3 };
  TestHeap *heap = test_heap("chain:objects=200k");
  Marking *marking = tuned_marking(heap, 2, create_with_two_legs);
  Adaptive *adaptive = marking->state;
  HeapView view = heap_view(heap->built.heap);
  heap_clear_marks(heap->built.heap);
  bitmap_set(adaptive->lanes[1], granule_of(view, heap->built.heap->roots[0]));
  marking_begin(marking);
  relay_run(adaptive, CHUNK, adaptive->lanes[0]);
  for (size_t word = 0; word < (CHUNK + 1) * adaptive->tuning.chunk_words; word++)
    assert_int_equal(view.marks[word], heap->built.heap->starts[word]);
  marking_destroy(marking);
  test_heap_free(heap);
}

/* In a lattice the workers' parts share a border, so each strays into the others'. */
TEST(workers_apart_count_each_object_once_and_waste_little) {
  TestHeap *heap = test_heap("lattice:objects=2m,layout=shuffled");
  MarkOptions options = test_mark_options("adaptive", 2);
  MarkResult result = assert_options_mark_right(heap, &options);
  assert_int_equal(result.scanned_objects, live_objects_with_slots(heap));
  assert_in_range(result.speculated_objects, 0, result.scanned_objects / 2);
  test_heap_free(heap);
}

TEST(scratch_memory_stays_under_a_quarter_of_the_heap_and_2_mib_a_thread) {
  static const char *const workloads[] = {"random:objects=2m", "hash:objects=2m,size=16",
                                          "chain:objects=1k",
                                          "lru:objects=2m,size=16,layout=shuffled"};
  for (size_t i = 0; i < COUNT_OF(workloads); i++) {
    for (unsigned threads = 2; threads <= 64; threads *= 32) {
      uint64_t heap_bytes, scratch_bytes = mark(workloads[i], threads, &heap_bytes).scratch_bytes;
      assert_in_range(scratch_bytes, 1, heap_bytes / 4 + threads * (uint64_t)HUGE_PAGE_BYTES);
    }
  }
}

TEST(a_lone_leader_speculates_in_proportion_to_what_it_marks) {
  MarkResult result = mark("chain:objects=1m,garbage=0.99,layout=shuffled", 1, nullptr);
  assert_in_range(result.speculated_objects, 0, 16 * result.scanned_objects);
}

TEST(scouts_walk_a_doubly_linked_list_once_and_not_both_ways) {
  MarkResult result = mark("lru:objects=2m,layout=shuffled", 2, nullptr);
  assert_in_range(result.speculated_objects, 0, result.scanned_objects * 5 / 4);
}

static bool create_with_eager_leader(Marking *marking, Error *error) {
  Tuning tuning = adaptive_tuning(marking);
  tuning.slow_hop_ns = 0;
  return adaptive_create(marking, &tuning, kernels_best(), error);
}

static bool create_with_bins(Marking *marking, Error *error) {
  Tuning tuning = adaptive_tuning(marking);
  tuning.bin_shift = 14;
  tuning.bin_capacity = 512;
  return adaptive_create(marking, &tuning, kernels_best(), error);
}

/* How often the leader changes from one gear to the other, as the only worker. Frees the heap. */
static unsigned changes_alone(TestHeap *heap, Create create, int from, int to) {
  Marking *marking = tuned_marking(heap, 1, create);
  assert_marks_right(heap, marking);
  unsigned changes[COUNT_OF(gears)][COUNT_OF(gears)] = {};
  count_changes(marking->workers, changes);
  marking_destroy(marking);
  test_heap_free(heap);
  return changes[from][to];
}

/* The values are far from their entries, and the random part makes a round begin with binning. */
TEST(a_run_is_not_lost_in_the_bins) {
  static const char *const workloads[] = {"lru:objects=1m", "random:objects=200k+lru:objects=1m"};
  for (size_t i = 0; i < COUNT_OF(workloads); i++)
    assert_in_range(
        changes_alone(test_heap(workloads[i]), create_with_bins, PREFETCH, ADDRESS_ORDER), 1, 3);
}

static bool takes_address_order(const char *workload) {
  return changes_alone(test_heap(workload), adaptive_marker.create, PREFETCH, ADDRESS_ORDER) > 0;
}

TEST(runs_among_garbage_are_streamed_only_if_they_are_too_few_to_prefetch) {
  assert_true(takes_address_order("chain:objects=1m,lists=200"));
  assert_true(takes_address_order("chain:objects=1m,garbage=0.9"));
  assert_false(takes_address_order("chain:objects=1m,lists=200,garbage=0.9"));
  assert_false(takes_address_order("lattice:objects=1m,garbage=0.9"));
}

TEST(few_objects_with_many_slots_make_a_wide_frontier) {
  assert_true(takes_address_order("random:objects=20k,degree=150,garbage=0.5"));
  assert_false(takes_address_order("random:objects=20k,degree=1.5,size=1216,garbage=0.5"));
}

TEST(a_few_slots_do_not_pay_for_a_pass_over_many_dead_leaves) {
  assert_true(takes_address_order("star:objects=100k"));
  assert_false(takes_address_order("star:objects=100k,size=512,garbage=0.95"));
}

/* As in a LinkedList: an entry refers to its value, the next entry, the previous and its class, and
 * a value to that class. */
static Graph list_with_values(uint32_t entries) {
  enum { STRIDE = 7919 };
  uint32_t class = 2 * entries;
  Error error;
  Graph graph;
  assert_succeeds(graph_create(&graph, class + 1, 5 * (uint64_t)entries + 1, 1, &error), &error);
  graph.slots = graph.root[0] = 0;
  for (uint32_t i = 0; i <= class; i++) {
    if (i < entries) {
      graph.target[graph.slots++] = entries + i;
      graph.target[graph.slots++] = (i + STRIDE) % entries;
      graph.target[graph.slots++] = (i + entries - STRIDE) % entries;
    }
    graph.target[graph.slots++] = class;
    graph.size[i] = 0;
    graph.first_slot[i + 1] = graph.slots;
  }
  return graph;
}

TEST(a_list_whose_values_have_slots_is_marked_from_its_trails) {
  TestHeap *heap = test_heap_of(list_with_values(200000), "bump");
  assert_true(changes_alone(heap, create_with_eager_leader, SCOUT, TRAILS) > 0);
}

TEST(scouts_stay_out_of_a_narrow_lattice) {
  assert_int_equal(
      mark("lattice:objects=500k,width=5,layout=shuffled", 2, nullptr).speculated_objects, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_change_of_gear_keeps_the_marks_right),
      cmocka_unit_test(a_relay_is_right_whether_or_not_its_guesses_are),
      cmocka_unit_test(a_relay_takes_along_a_run_that_lags_behind_in_another_lane),
      cmocka_unit_test(workers_apart_count_each_object_once_and_waste_little),
      cmocka_unit_test(scratch_memory_stays_under_a_quarter_of_the_heap_and_2_mib_a_thread),
      cmocka_unit_test(a_lone_leader_speculates_in_proportion_to_what_it_marks),
      cmocka_unit_test(scouts_walk_a_doubly_linked_list_once_and_not_both_ways),
      cmocka_unit_test(a_list_whose_values_have_slots_is_marked_from_its_trails),
      cmocka_unit_test(a_run_is_not_lost_in_the_bins),
      cmocka_unit_test(runs_among_garbage_are_streamed_only_if_they_are_too_few_to_prefetch),
      cmocka_unit_test(few_objects_with_many_slots_make_a_wide_frontier),
      cmocka_unit_test(a_few_slots_do_not_pay_for_a_pass_over_many_dead_leaves),
      cmocka_unit_test(scouts_stay_out_of_a_narrow_lattice),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
