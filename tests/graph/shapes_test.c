#include <stdio.h>
#include <string.h>

#include "graph/reference.h"
#include "graph/shapes/shape.h"
#include "graph/workload.h"
#include "support/test.h"

static Graph load(const char *text) {
  Graph graph;
  Error error;
  assert_succeeds(workload_load(text, &(WorkloadOptions){0}, &graph, &error), &error);
  return graph;
}

static Reference trace(const Graph *graph) {
  Reference reference;
  Error error;
  assert_succeeds(reference_compute(graph, &reference, &error), &error);
  return reference;
}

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
  WorkloadList list = {0};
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

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(small_shapes_are_linked_as_documented),
      cmocka_unit_test(every_shape_has_exactly_the_garbage_roots_and_bytes_promised),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
