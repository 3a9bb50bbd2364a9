/* One array, and spokes that have no slots. */
#include "graph/shapes/shape.h"

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  (void)values;
  census_add(census, 1, objects - 1);
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  (void)values, (void)error;
  builder_object(builder);
  for (uint64_t i = 1; i < objects; i++) builder_refer(builder, i);
  for (uint64_t i = 1; i < objects; i++) builder_object(builder);
  return true;
}

const Shape star_shape = {{"star", "one array that refers to every other object"}, count, generate};
