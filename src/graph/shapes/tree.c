/* A complete tree, numbered breadth-first. The first n objects have n * degree children between
 * them, rounded down, so with a degree of 1.05 every twentieth has two. */
#include "graph/shapes/shape.h"

enum { DEGREE };

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  uint64_t full_parents = (objects - 1) * SHAPE_ONE / values[DEGREE];
  uint64_t children = shape_times(full_parents, values[DEGREE]);
  census_add(census, full_parents, children);
  census_add(census, 1, objects - 1 - children);
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  (void)error;
  for (uint64_t i = 0, child = 1; i < objects; i++) {
    builder_object(builder);
    uint64_t end = MIN(objects, 1 + shape_times(i + 1, values[DEGREE]));
    while (child < end) builder_refer(builder, child++);
  }
  return true;
}

const Shape tree_shape = {
    {"tree", "a complete tree, numbered breadth-first"},
    count,
    generate,
    {[DEGREE] = {"degree", "children of a parent; 1.05 makes a deep tree", "2", 1,
                 GRAPH_MAX_OBJECT_SLOTS, true}},
};
