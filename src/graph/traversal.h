/* The live objects of a Graph in breadth-first order. */
#pragma once

#include "graph/graph.h"

typedef struct {
  uint32_t count;
  uint32_t *order; /* the roots come first */
  /* If asked for: how much of `order` was known once order[i] had been scanned. The objects that
   * order[i] was first to reach are therefore those from reached[i - 1] up to reached[i]. */
  uint32_t *reached;
  uint64_t *seen; /* a bit for each object of the graph */
} Traversal;

bool traversal_compute(const Graph *graph, bool with_reached, Traversal *traversal, Error *error);
void traversal_free(Traversal *traversal);

static inline bool traversal_saw(const Traversal *traversal, uint32_t object) {
  return traversal->seen[object / 64] >> (object % 64) & 1;
}

/* Appends the targets not yet seen to a list of `count` objects, and returns the new count. The
 * list needs one spare place: this has no branch on the bit, which a random graph mispredicts. */
static inline uint32_t traversal_push(uint64_t *seen, uint32_t *list, uint32_t count,
                                      const uint32_t *targets, uint32_t slots) {
  for (uint32_t slot = 0; slot < slots; slot++) {
    uint32_t object = targets[slot];
    if (object == GRAPH_NULL) continue;
    uint64_t word = seen[object / 64], bit = UINT64_C(1) << (object % 64);
    seen[object / 64] = word | bit;
    list[count] = object;
    count += !(word & bit);
  }
  return count;
}
