#include "platform/topology.h"

#include <dirent.h>
#include <sched.h>
#include <stdlib.h>

#include "mark/steal/steal.h"
#include "support/marked_heap.h"
#include "support/test.h"

/* Numbered as Linux does: CPUs 0 to 3 are the first socket's cores, and 8 to 11 their siblings. */
static const char two_sockets[] =
    "pack:2 numa:1 l3:2(size=1048576) core:2 pu:2(indexes=0,8,1,9,2,10,3,11,4,12,5,13,6,14,7,15)";

static Error error;

static Topology *imagined(void) {
  Topology *topology = topology_synthetic(two_sockets, &error);
  assert_succeeds(topology, &error);
  return topology;
}

static void assert_places(const char *policy, const int *expected) {
  Topology *topology = imagined();
  for (unsigned thread = 0; thread < 32; thread++)
    assert_int_equal(topology_place(topology, choice_find(&pinnings, policy, &error), thread),
                     expected[thread % 16]);
  topology_free(topology);
}

TEST(cores_fills_a_node_then_the_next_and_siblings_last) {
  assert_places("cores", (int[]){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15});
}

TEST(compact_takes_siblings_first) {
  assert_places("compact", (int[]){0, 8, 1, 9, 2, 10, 3, 11, 4, 12, 5, 13, 6, 14, 7, 15});
}

TEST(spread_takes_nodes_in_turn) {
  assert_places("spread", (int[]){0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15});
}

TEST(facts_count_cores_nodes_and_caches) {
  Topology *topology = imagined();
  const TopologyFacts *facts = topology_facts(topology);
  assert_int_equal(facts->cpus, 16);
  assert_int_equal(facts->cores, 8);
  assert_int_equal(facts->nodes, 2);
  assert_int_equal(facts->cache_bytes, 4 << 20);
  assert_int_equal(topology_node(topology, 11), 0);
  assert_int_equal(topology_node(topology, 12), 1);
  assert_int_equal(topology_place(topology, choice_find(&pinnings, "none", &error), 0), NO_CPU);
  topology_free(topology);
}

TEST(nearest_tries_the_core_then_the_cache_then_the_node) {
  Topology *topology = imagined();
  TestHeap *heap = test_heap("chain:objects=1");
  MarkOptions options = test_mark_options("chase-lev", 16);
  options.pinning = choice_find(&pinnings, "cores", &error);
  Marking *marking = marking_create(heap->built.heap, topology, &options, 0, &error);
  assert_succeeds(marking, &error);
  static const int expected[] = {13, 12, 4, 6, 7, 14, 15, 8, 9, 10, 11, 0, 1, 2, 3};
  for (unsigned attempt = 0; attempt < COUNT_OF(expected); attempt++)
    assert_int_equal(nearest_steal.choose(&marking->workers[5], attempt)->cpu, expected[attempt]);
  marking_destroy(marking);
  test_heap_free(heap);
  topology_free(topology);
}

/* What `taskset --all-tasks` does. A sanitizer may have a thread of its own. */
static void set_process_mask(const cpu_set_t *mask) {
  DIR *tasks = opendir("/proc/self/task");
  assert_non_null(tasks);
  for (const struct dirent *task; (task = readdir(tasks));)
    sched_setaffinity((pid_t)strtol(task->d_name, nullptr, 10), sizeof *mask, mask);
  closedir(tasks);
}

TEST(threads_stay_inside_the_mask_that_the_process_was_given) {
  cpu_set_t before, one;
  sched_getaffinity(0, sizeof before, &before);
  int last = CPU_SETSIZE - 1;
  while (!CPU_ISSET(last, &before)) last--;
  CPU_ZERO(&one);
  CPU_SET(last, &one);
  set_process_mask(&one);
  Topology *topology = topology_load(&error);
  set_process_mask(&before);

  assert_succeeds(topology, &error);
  assert_int_equal(topology_facts(topology)->usable_cpus, 1);
  TestHeap *heap = test_heap("tree:objects=1k");
  for (const Choice *const *policy = pinnings.rows; *policy; policy++) {
    MarkOptions options = test_mark_options("chase-lev", 4);
    options.pinning = (const Pinning *)*policy;
    Marking *marking = marking_create(heap->built.heap, topology, &options, 0, &error);
    assert_succeeds(marking, &error);
    assert_marks_right(heap, marking);
    for (unsigned i = 1; i < options.threads; i++)
      assert_int_equal(marking->workers[i].stats.cpu, last);
    marking_destroy(marking);
  }
  test_heap_free(heap);
  topology_free(topology);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(cores_fills_a_node_then_the_next_and_siblings_last),
      cmocka_unit_test(compact_takes_siblings_first),
      cmocka_unit_test(spread_takes_nodes_in_turn),
      cmocka_unit_test(facts_count_cores_nodes_and_caches),
      cmocka_unit_test(nearest_tries_the_core_then_the_cache_then_the_node),
      cmocka_unit_test(threads_stay_inside_the_mask_that_the_process_was_given),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
