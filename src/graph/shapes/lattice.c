/* A grid, row by row, in which each object refers to its neighbours to the right and below. */
#include "graph/shapes/shape.h"

enum { WIDTH };

static uint64_t row_width(uint64_t objects, const uint64_t *values) {
  if (values[WIDTH]) return values[WIDTH];
  uint64_t width = 1;
  while ((width + 1) * (width + 1) <= objects) width++;
  return width;
}

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  uint64_t width = row_width(objects, values);
  uint64_t down = objects - MIN(width, objects), right = objects - 1 - (objects - 1) / width;
  uint64_t both = down - down / width;
  census_add(census, down + right - both, down + right);
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  (void)error;
  uint64_t width = row_width(objects, values);
  for (uint64_t row = 0; row < objects; row += width) {
    for (uint64_t i = row, end = MIN(row + width, objects); i < end; i++) {
      builder_object(builder);
      if (i + 1 < end) builder_refer(builder, i + 1);
      if (i + width < objects) builder_refer(builder, i + width);
    }
  }
  return true;
}

const Shape lattice_shape = {
    {"lattice", "a grid with references to the right and down"},
    count,
    generate,
    {[WIDTH] = {"width", "objects in a row; by default the square root of their number", nullptr, 1,
                GRAPH_MAX_OBJECTS}},
};
