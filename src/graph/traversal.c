#include "graph/traversal.h"

#include <stdlib.h>

/* Objects between a prefetch and its use: enough to cover a miss to memory. */
enum { AHEAD = 16 };

/* Has no branch on the bit, which a random graph would mispredict. */
static inline uint32_t visit(uint64_t *seen, uint32_t *order, uint32_t count, uint32_t object) {
  uint64_t word = seen[object / 64], bit = UINT64_C(1) << (object % 64);
  seen[object / 64] = word | bit;
  order[count] = object;
  return count + !(word & bit);
}

bool traversal_compute(const Graph *graph, bool with_reached, Traversal *traversal, Error *error) {
  uint32_t *order = graph_array((size_t)graph->objects + 1, sizeof *order, error);
  uint32_t *reached = with_reached ? graph_array(graph->objects, sizeof *reached, error) : NULL;
  uint64_t *seen = graph_array(graph->objects / 64 + 1, sizeof *seen, error);
  *traversal = (Traversal){.order = order, .reached = reached, .seen = seen};
  if (!order || !seen || (with_reached && !reached)) {
    traversal_free(traversal);
    return false;
  }
  const uint64_t *first_slot = graph->first_slot;
  const uint32_t *target = graph->target;
  uint32_t count = 0;
  for (uint32_t i = 0; i < graph->roots; i++) count = visit(seen, order, count, graph->root[i]);
  for (uint32_t i = 0; i < count; i++) {
    if (count - i > 2 * AHEAD) __builtin_prefetch(&first_slot[order[i + 2 * AHEAD]]);
    if (count - i > AHEAD) __builtin_prefetch(&target[first_slot[order[i + AHEAD]]]);
    for (uint64_t slot = first_slot[order[i]], end = first_slot[order[i] + 1]; slot < end; slot++)
      if (target[slot] != GRAPH_NULL) count = visit(seen, order, count, target[slot]);
    if (reached) reached[i] = count;
  }
  traversal->count = count;
  return true;
}

void traversal_free(Traversal *traversal) {
  free(traversal->order);
  free(traversal->reached);
  free(traversal->seen);
  *traversal = (Traversal){0};
}
