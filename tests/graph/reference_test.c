#include <stdlib.h>

#include "graph/analysis/anatomy.h"
#include "graph/copies.h"
#include "graph/graphs.h"

enum { UNREACHED = 1000 };

/* Each object's level, by relaxing references until nothing changes. */
static void relax_levels(const Graph *graph, uint32_t *level) {
  for (uint32_t i = 0; i < graph->objects; i++) level[i] = UNREACHED;
  for (uint32_t i = 0; i < graph->roots; i++) level[graph->root[i]] = 0;
  for (bool changed = true; changed;) {
    changed = false;
    for (uint32_t i = 0; i < graph->objects; i++) {
      for (uint64_t slot = graph->first_slot[i]; slot < graph->first_slot[i + 1]; slot++) {
        uint32_t target = graph->target[slot];
        if (target == GRAPH_NULL || level[target] <= level[i] + 1) continue;
        level[target] = level[i] + 1;
        changed = true;
      }
    }
  }
}

static void assert_frontier(const Frontier *frontier, const uint32_t *width, uint64_t live) {
  uint32_t level = 0;
  for (const FrontierBand *band = frontier->bands; band < frontier->bands + frontier->band_count;
       band++) {
    assert_int_equal(band->first_level, level);
    uint32_t objects = 0;
    for (; level <= band->last_level; objects += width[level++])
      assert_in_range(width[level], band->min_width, band->max_width);
    assert_int_equal(band->objects, objects);
  }
  assert_int_equal(frontier->levels, level);
  assert_int_equal(width[level], 0);
  /* With a thread for every object, each level takes one step. */
  if (live) assert_true(frontier->ideal_speedup[FRONTIER_MODEL_POINTS - 1] == (double)live / level);
}

TEST(the_reference_and_the_frontier_agree_with_a_fixed_point) {
  Random random = {2};
  for (unsigned trial = 0; trial < 500; trial++) {
    Graph graph = arbitrary_graph(&random);
    uint32_t level[UNREACHED] = {}, width[UNREACHED + 1] = {};
    relax_levels(&graph, level);
    Reference reference = trace(&graph);
    uint64_t live = 0, references = 0, bytes = 0;
    for (uint32_t i = 0; i < graph.objects; i++) {
      assert_int_equal(reference.live[i], level[i] != UNREACHED);
      if (level[i] == UNREACHED) continue;
      width[level[i]]++;
      live++;
      references += graph_reference_count(&graph, i);
      bytes += graph_object_bytes(&graph, i);
    }
    Anatomy anatomy;
    Error error;
    assert_succeeds(anatomy_compute(&graph, &anatomy, &error), &error);
    assert_true(reference.live_objects == live && anatomy.live_objects == live);
    assert_true(reference.live_references == references && anatomy.in_degrees.sum == references);
    assert_true(reference.live_bytes == bytes && anatomy.live_bytes == bytes);
    assert_frontier(&anatomy.frontier, width, live);
    reference_free(&reference);
    graph_free(&graph);
  }
}

TEST(shuffling_and_copying_keep_each_objects_size_slots_and_label) {
  Random random = {3};
  for (unsigned trial = 0; trial < 200; trial++) {
    Random again = random;
    Graph graph = arbitrary_graph(&random), original = arbitrary_graph(&again);
    uint32_t *label = graph.origin.label = calloc(graph.objects, sizeof *label),
             copies = 1 + trial % 3;
    for (uint32_t i = 0; i < graph.objects; i++) label[i] = i;
    Error error;
    assert_succeeds(graph_repeat(&graph, copies, &error) && workload_shuffle(&graph, &error),
                    &error);
    label = graph.origin.label;
    assert_int_equal(graph.objects, copies * original.objects);
    assert_int_equal(count_live(&graph), copies * count_live(&original));
    for (uint32_t i = 0; i < graph.objects; i++) {
      assert_int_equal(graph.size[i], original.size[label[i]]);
      assert_int_equal(graph_slot_count(&graph, i), graph_slot_count(&original, label[i]));
      for (uint32_t slot = 0; slot < graph_slot_count(&graph, i); slot++) {
        uint32_t target = graph.target[graph.first_slot[i] + slot];
        assert_int_equal(target == GRAPH_NULL ? target : label[target],
                         original.target[original.first_slot[label[i]] + slot]);
      }
    }
    graph_free(&graph);
    graph_free(&original);
  }
}

TEST(a_long_chain_is_traced_without_recursion) {
  Graph graph = load("chain:objects=3m");
  assert_int_equal(count_live(&graph), 3000000);
  graph_free(&graph);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_reference_and_the_frontier_agree_with_a_fixed_point),
      cmocka_unit_test(shuffling_and_copying_keep_each_objects_size_slots_and_label),
      cmocka_unit_test(a_long_chain_is_traced_without_recursion),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
