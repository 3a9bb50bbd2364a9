/* A singly linked list. With several, the first object is an array of their heads, and the lists
 * lie one after another. */
#include "graph/shapes/shape.h"

enum { LISTS };

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  if (values[LISTS] == 1) {
    census_add(census, objects - 1, objects - 1);
    return;
  }
  uint64_t lists = MIN(values[LISTS], objects - 1), links = objects - 1 - lists;
  census_add(census, 1, lists);
  census_add(census, links, links);
}

static void add_list(Builder *builder, uint64_t head, uint64_t end) {
  for (uint64_t i = head; i < end; i++) {
    builder_object(builder);
    if (i + 1 < end) builder_refer(builder, i + 1);
  }
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  (void)error;
  if (values[LISTS] == 1) {
    add_list(builder, 0, objects);
    return true;
  }
  uint64_t members = objects - 1, lists = MIN(values[LISTS], members);
  builder_object(builder);
  for (uint64_t i = 0; i < lists; i++) builder_refer(builder, 1 + i * members / lists);
  for (uint64_t i = 0; i < lists; i++)
    add_list(builder, 1 + i * members / lists, 1 + (i + 1) * members / lists);
  return true;
}

const Shape chain_shape = {
    {"chain", "one linked list: no parallelism to find"},
    count,
    generate,
    {[LISTS] = {"lists", "parallel lists, held by one array", "1", 1, GRAPH_MAX_OBJECT_SLOTS}},
};
