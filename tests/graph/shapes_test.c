#include <stdio.h>
#include <string.h>

#include "graph/graphs.h"
#include "graph/shapes/shape.h"

/* Each object's targets, `-` for null, with `|` between objects. */
static void assert_links(const char *text, const char *expected) {
  Graph graph = load(text);
  char links[256] = "", *end = links;
  for (uint32_t object = 0; object < graph.objects; object++) {
    if (object) *end++ = '|';
    for (uint64_t slot = graph.first_slot[object]; slot < graph.first_slot[object + 1]; slot++)
      *end++ = graph.target[slot] == GRAPH_NULL ? '-' : (char)('0' + graph.target[slot]);
  }
  assert_string_equal(links, expected);
  graph_free(&graph);
}

TEST(small_shapes_are_linked_as_documented) {
  assert_links("chain:objects=4", "1|2|3|");
  assert_links("chain:objects=7,lists=2", "14|2|3||5|6|");
  assert_links("star:objects=4", "123|||");
  assert_links("tree:objects=6", "12|34|5|||");
  assert_links("tree:objects=7,degree=1.5", "1|23|4|56|||");
  assert_links("hash:objects=7,load=3", "1|32||54||-6|");
  assert_links("lru:objects=6", "-21||043||2-5|");
  assert_links("lattice:objects=9", "13|24|5|46|57|8|7|8|");
  assert_links("lattice:objects=5,width=2", "12|3|34||");
  assert_links("hubs:objects=4,degree=3,hubs=1", "120|300|000|000");
  assert_links("chain:objects=2+star:objects=3+chain:objects=4,roots=2", "1|2|34||57|6|7|8|");
}

static void assert_as_promised(const char *text, uint64_t live, uint64_t roots) {
  WorkloadList list = {};
  Error error;
  assert_succeeds(workload_expand(text, &list, &error), &error);
  Graph graph = load(text);
  uint64_t bytes = 0;
  for (uint32_t i = 0; i < graph.objects; i++) bytes += graph_object_bytes(&graph, i);
  for (uint64_t i = 0; i < graph.slots; i++)
    assert_true(graph.target[i] == GRAPH_NULL || graph.target[i] < graph.objects);
  Reference reference = trace(&graph);
  if (reference.live_objects != live || graph.roots != roots ||
      graph.objects != list.items[0].objects || (double)bytes != list.items[0].object_bytes)
    fail_msg("%s has the wrong counts", text);
  reference_free(&reference);
  graph_free(&graph);
  workload_list_free(&list);
}

TEST(every_shape_has_exactly_the_garbage_roots_and_bytes_promised) {
  Random random = {1};
  for (const Choice *const *row = shapes.rows; *row; row++) {
    for (unsigned trial = 0; trial < 150; trial++) {
      unsigned objects = 1 + random_below(&random, trial < 50 ? 6 : 700);
      unsigned percent = trial % 3 ? random_below(&random, 101) : 0;
      unsigned live = objects - (objects * percent + 50) / 100;
      unsigned roots = live ? 1 + random_below(&random, trial % 4 ? 1 : live) : 0;
      char text[256];
      char *end =
          text + sprintf(text, "%s:objects=%u,garbage=%u%%,roots=%u,seed=%u,size=%u,layout=%s",
                         (*row)->name, objects, percent, roots, trial, trial % 50,
                         trial % 2 ? "ordered" : "shuffled");
      for (const ShapeKey *key = ((const Shape *)*row)->keys; key->name; key++)
        if (random_below(&random, 4))
          end +=
              sprintf(end, ",%s=%u.%u", key->name, (unsigned)(key->min + random_below(&random, 9)),
                      key->fractional ? 1 + (unsigned)random_below(&random, 99) : 0);
      assert_as_promised(text, live, roots);
    }
  }
}

TEST(no_roots_leave_nothing_live) { assert_as_promised("tree:objects=100,roots=0", 0, 0); }

TEST(a_joined_heap_is_live_through_its_first_shape) {
  Graph graph = load(
      "lru:objects=1k,garbage=0.5,layout=shuffled+random:objects=2k,garbage=0.25,roots=3+hash:"
      "objects=99");
  assert_int_equal(graph.objects, 3099);
  assert_int_equal(graph.roots, 1);
  assert_true(graph.root[0] < 1000);
  assert_int_equal(count_live(&graph), 500 + 1500 + 99);
  graph_free(&graph);
}

TEST(garbage_is_interleaved_and_leaves_the_live_objects_as_they_were) {
  Graph alone = load("random:objects=1k"), mixed = load("random:objects=16k,garbage=0.9375");
  Reference reference = trace(&mixed);
  uint32_t place[1000], live = 0;
  for (uint32_t i = 0; i < mixed.objects; i++)
    if (reference.live[i]) place[live++] = i;
  assert_int_equal(live, 1000);
  for (uint32_t i = 1; i < 10; i++) assert_in_range(place[100 * i], 1600 * i - 800, 1600 * i + 800);
  for (uint32_t slot = 0; slot < alone.slots; slot++)
    assert_int_equal(mixed.target[mixed.first_slot[place[slot / 4]] + slot % 4],
                     place[alone.target[slot]]);
  reference_free(&reference);
  graph_free(&alone);
  graph_free(&mixed);
}

TEST(hubs_draw_references_in_inverse_proportion_to_rank) {
  Graph graph = load("hubs:objects=65535");
  uint32_t in_degree[1025] = {};
  for (uint64_t slot = 0; slot < graph.slots; slot++) in_degree[MIN(graph.target[slot], 1024)]++;
  /* Three slots in four are drawn, and each of 16 octaves gets as many. */
  for (uint32_t rank = 1; rank <= 64; rank *= 2)
    assert_in_range(in_degree[rank - 1] * rank, 3 * 65535 / 16 * 3 / 4, 3 * 65535 / 16 * 5 / 4);
  graph_free(&graph);
}

/* A change here changes the heaps behind everybody's published results. */
TEST(the_same_text_gives_the_same_graph_everywhere) {
  static const struct {
    const char *text;
    uint64_t checksum;
  } pinned[] = {
      {"chain:objects=5k,layout=shuffled,lists=7", 0x4cc9e66d5170405f},
      {"star:objects=5k,layout=shuffled,seed=2", 0xef9278a37a60e414},
      {"tree:objects=5k,degree=1.05,garbage=0.3", 0x1dac271021eda6cb},
      {"random:objects=5k", 0xc8d4eb48b4c7b2ee},
      {"random:objects=5k,degree=2.5,seed=9", 0xe9dac8d8e6e38cb7},
      {"hash:objects=5k,load=0.75", 0xc32b28c8da54f22d},
      {"lru:objects=5k,roots=5,size=48", 0xaf5ef9254130191},
      {"lattice:objects=5k,garbage=10%,layout=shuffled", 0x5a33d80f851888ab},
      {"hubs:objects=5k+random:objects=1k,layout=shuffled", 0x914f78edc9d9fc7},
  };
  for (size_t i = 0; i < COUNT_OF(pinned); i++) {
    Graph graph = load(pinned[i].text);
    assert_int_equal(checksum(&graph), pinned[i].checksum);
    graph_free(&graph);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_shapes_are_linked_as_documented),
      cmocka_unit_test(every_shape_has_exactly_the_garbage_roots_and_bytes_promised),
      cmocka_unit_test(no_roots_leave_nothing_live),
      cmocka_unit_test(a_joined_heap_is_live_through_its_first_shape),
      cmocka_unit_test(garbage_is_interleaved_and_leaves_the_live_objects_as_they_were),
      cmocka_unit_test(hubs_draw_references_in_inverse_proportion_to_rank),
      cmocka_unit_test(the_same_text_gives_the_same_graph_everywhere),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
