/* What makes a heap hard to mark in parallel: its longest chains and its largest arrays, each with
 * a shortest path from a root. A type is given as an object that has it. */
#pragma once

#include "graph/traversal.h"

enum {
  CULPRITS = 3,
  CULPRIT_TYPES = 3,
  PATH_END_STEPS = 6, /* kept at each end of a long path */
};

/* Objects that have one label. */
typedef struct {
  uint32_t object, count;
} LabelCount;

typedef struct {
  uint32_t object, level;
  /* From a root to the object. A step is a run of one label. */
  LabelCount path[2 * PATH_END_STEPS];
  uint32_t steps;
  uint32_t omitted_objects; /* after the first PATH_END_STEPS steps */
  /* The commonest types along the path, if labels are types. */
  LabelCount types[CULPRIT_TYPES];
  uint32_t type_count;
} Culprit;

typedef struct {
  /* Deepest first. At least half of a chain's path is not shared with a deeper object's. */
  Culprit chains[CULPRITS];
  Culprit arrays[CULPRITS]; /* the live objects with the most slots */
  uint32_t chain_count, array_count;
} Culprits;

/* The graph must have labels, and the traversal `reached`. */
bool culprits_find(const Graph *graph, const Traversal *traversal, Culprits *culprits,
                   Error *error);
