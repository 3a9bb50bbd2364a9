/* A shape says how a given number of objects refer to one another, with all of them reachable from
 * the first. Sizes, roots, garbage, layout and `A+B` are added around it (graph/recipe.h).
 * Shapes use integer arithmetic alone, so that the same text gives the same graph everywhere. */
#pragma once

#include "base/choice.h"
#include "base/random.h"
#include "graph/workload.h"

enum { SHAPE_MAX_KEYS = 4 };

/* 1, as the value of a fractional key: those are held in billionths. */
constexpr uint64_t SHAPE_ONE = 1'000'000'000;

typedef struct {
  const char *name, *summary;
  const char *preset; /* the default, as a user would type it; with nullptr the value is 0 */
  uint64_t min, max;
  bool fractional;
} ShapeKey;

/* What a shape is going to make, known without making it. */
typedef struct {
  uint64_t size; /* given: the `size` key */
  uint64_t slots, most_slots;
  double bytes_beyond_size; /* of objects whose slots need more than `size` */
} Census;

/* Counts `objects` that share `slots` as evenly as they can. Objects with none may be left out. */
void census_add(Census *census, uint64_t objects, uint64_t slots);

/* Appends objects to a Graph. A shape numbers its own objects from 0. */
typedef struct {
  Graph *graph;
  uint32_t base, objects; /* in the graph: the shape's first object, and the next */
  uint64_t slots;
  Random random;
} Builder;

/* Starts the next object. */
static inline void builder_object(Builder *builder) {
  builder->graph->first_slot[builder->objects++] = builder->slots;
}

/* Gives the current object a slot that refers to `target` if it `exists`, and is otherwise null. */
static inline void builder_slot(Builder *builder, bool exists, uint64_t target) {
  builder->graph->target[builder->slots++] = exists ? builder->base + (uint32_t)target : GRAPH_NULL;
}

static inline void builder_refer(Builder *builder, uint64_t target) {
  builder_slot(builder, true, target);
}

/* A row of `shapes`. Both functions get at least one object, and the values of `keys` in order.
 * They must agree on the number of slots. */
typedef struct {
  Choice choice;
  void (*count)(uint64_t objects, const uint64_t *values, Census *census);
  bool (*generate)(uint64_t objects, const uint64_t *values, Builder *builder, Error *error);
  ShapeKey keys[SHAPE_MAX_KEYS + 1]; /* up to the first without a name */
} Shape;

enum { KEY_OBJECTS, KEY_SIZE, KEY_LAYOUT, KEY_GARBAGE, KEY_ROOTS, KEY_SEED, COMMON_KEYS };

/* The keys of every shape, up to the first without a name. */
extern const ShapeKey shape_common_keys[COMMON_KEYS + 1];

/* The whole part of count times a fractional key's value. */
static inline uint64_t shape_times(uint64_t count, uint64_t fraction) {
  return count * (fraction / SHAPE_ONE) + count * (fraction % SHAPE_ONE) / SHAPE_ONE;
}
