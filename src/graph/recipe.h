/* A generated heap: one or more shapes, each with a value for every key.
 *
 * A part is its shape made twice, once for the live objects and once for the garbage, and the two
 * are interleaved at random. The last live object of a part refers to the roots of the next. */
#pragma once

#include "graph/shapes/shape.h"
#include "graph/workload.h"

enum { RECIPE_MAX_PARTS = 64, PART_MAX_KEYS = COMMON_KEYS + SHAPE_MAX_KEYS };

typedef struct {
  const Shape *shape;
  const Layout *layout;           /* nullptr if the text names none */
  uint64_t values[PART_MAX_KEYS]; /* the common keys, then the shape's */
} Part;

typedef struct {
  Part parts[RECIPE_MAX_PARTS];
  size_t count;
} Recipe;

typedef struct {
  uint64_t objects, slots;
  double graph_bytes, object_bytes; /* as in Workload */
} RecipeSize;

/* The first layout that a part names, or nullptr. */
const Layout *recipe_layout(const Recipe *recipe);

/* Refuses values that do not go together, and a graph past the limits. Allocates nothing.
 * `layout`, which may be nullptr, serves the parts that name none. */
bool recipe_measure(const Recipe *recipe, const Layout *layout, RecipeSize *size, Error *error);

bool recipe_generate(const Recipe *recipe, const Layout *layout, Graph *graph, Error *error);
