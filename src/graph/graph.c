#include "graph/graph.h"

#include <stdlib.h>

#include "base/allocate.h"

bool graph_create(Graph *graph, uint32_t objects, uint64_t slots, uint32_t roots, Error *error) {
  *graph = (Graph){
      .objects = objects,
      .slots = slots,
      .roots = roots,
      .size = allocate(objects, sizeof *graph->size, error),
      .first_slot = allocate((size_t)objects + 1, sizeof *graph->first_slot, error),
      .target = allocate(slots, sizeof *graph->target, error),
      .root = allocate(roots, sizeof *graph->root, error),
  };
  if (graph->size && graph->first_slot && graph->target && graph->root) return true;
  graph_free(graph);
  return false;
}

void graph_free(Graph *graph) {
  free(graph->size);
  free(graph->first_slot);
  free(graph->target);
  free(graph->root);
  free(graph->origin.label);
  free(graph->origin.offset);
  free(graph->origin.text);
  *graph = (Graph){0};
}
