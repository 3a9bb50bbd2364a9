#include "graph/traversal.h"

#include <stdlib.h>

bool traversal_compute(const Graph *graph, bool with_reached, Traversal *traversal, Error *error) {
  uint32_t *order = graph_array((size_t)graph->objects + 1, sizeof *order, error);
  uint32_t *reached = with_reached ? graph_array(graph->objects, sizeof *reached, error) : nullptr;
  uint64_t *seen = graph_array(graph->objects / 64 + 1, sizeof *seen, error);
  *traversal = (Traversal){.order = order, .reached = reached, .seen = seen};
  if (!order || !seen || (with_reached && !reached)) {
    traversal_free(traversal);
    return false;
  }
  const uint64_t *first_slot = graph->first_slot;
  const uint32_t *target = graph->target;
  double slots_per_object = (double)graph->slots / MAX(graph->objects, 1);
  uint32_t count = traversal_push(seen, order, 0, graph->root, graph->roots);
  for (uint32_t i = 0; i < count; i++) {
    /* A list has nothing to look ahead to, but its objects are alike: guess where the slots are. */
    if (count - i <= GRAPH_AHEAD)
      __builtin_prefetch(&target[(uint64_t)(order[i] * slots_per_object)]);
    if (count - i > 2 * GRAPH_AHEAD) __builtin_prefetch(&first_slot[order[i + 2 * GRAPH_AHEAD]]);
    if (count - i > GRAPH_AHEAD) __builtin_prefetch(&target[first_slot[order[i + GRAPH_AHEAD]]]);
    count = traversal_push(seen, order, count, &target[first_slot[order[i]]],
                           graph_slot_count(graph, order[i]));
    if (reached) reached[i] = count;
  }
  traversal->count = count;
  return true;
}

void traversal_free(Traversal *traversal) {
  free(traversal->order);
  free(traversal->reached);
  free(traversal->seen);
  *traversal = (Traversal){};
}
