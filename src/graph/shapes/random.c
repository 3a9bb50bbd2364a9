/* References to uniformly random objects. One slot of each object, itself chosen at random, lies on
 * a random cycle through all the objects, which keeps every one of them reachable. */
#include <stdlib.h>

#include "graph/permutation.h"
#include "graph/shapes/shape.h"

enum { DEGREE };

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  census_add(census, objects, shape_times(objects, values[DEGREE]));
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  uint32_t *next = permutation_create((uint32_t)objects, error);
  if (!next) return false;
  permutation_cycle(next, (uint32_t)objects, &builder->random);
  for (uint64_t i = 0; i < objects; i++) {
    uint64_t slots = shape_times(i + 1, values[DEGREE]) - shape_times(i, values[DEGREE]);
    uint64_t on_cycle = random_below(&builder->random, slots);
    builder_object(builder);
    for (uint64_t slot = 0; slot < slots; slot++) {
      uint64_t choices[] = {random_below(&builder->random, objects), next[i]};
      builder_refer(builder, choices[slot == on_cycle]); /* a branch would be mispredicted */
    }
  }
  free(next);
  return true;
}

const Shape random_shape = {
    {"random", "references to uniformly random objects"},
    count,
    generate,
    {[DEGREE] = {"degree", "references in an object, on average", "4", 1, GRAPH_MAX_OBJECT_SLOTS,
                 true}},
};
