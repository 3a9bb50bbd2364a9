/* How much parallelism a graph offers to a marker that only follows pointers.
 * An object's level is the fewest references that lead to it from a root; roots are level 0. */
#pragma once

#include "graph/traversal.h"

enum {
  /* Early levels, where most of a real heap lies, get a band each; later bands double in length. */
  FRONTIER_SINGLE_LEVELS = 32,
  FRONTIER_MAX_BANDS = FRONTIER_SINGLE_LEVELS + 32,
  FRONTIER_MODEL_POINTS = 11, /* 1, 2, 4 and so on to 1,024 threads */
};

/* Consecutive levels. Neighbouring bands of one constant width are merged. */
typedef struct {
  uint32_t first_level, last_level;
  uint32_t objects, min_width, max_width;
} FrontierBand;

typedef struct {
  uint32_t levels, depth; /* the depth is the last level */
  uint32_t widest_level, widest_level_objects;
  uint32_t widest_gray_set; /* the tallest stack of a depth-first marker on one thread */
  FrontierBand bands[FRONTIER_MAX_BANDS];
  uint32_t band_count;
  /* A model: in each step, each of 2^i threads scans one gray object, oldest first, at no cost for
   * sharing or memory. This is the live objects over the steps. */
  double ideal_speedup[FRONTIER_MODEL_POINTS];
} Frontier;

/* The traversal must have `reached`. */
bool frontier_compute(const Graph *graph, const Traversal *traversal, Frontier *frontier,
                      Error *error);
