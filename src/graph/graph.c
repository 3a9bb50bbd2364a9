#include "graph/graph.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/allocate.h"
#include "platform/pages.h"

void *graph_array(size_t count, size_t item_bytes, Error *error) {
  char *array = allocate(count, item_bytes, error);
  size_t bytes = count * item_bytes, before = -(uintptr_t)array % HUGE_PAGE_BYTES;
  if (array && bytes >= before + HUGE_PAGE_BYTES)
    madvise(array + before, (bytes - before) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
  return array;
}

bool graph_create(Graph *graph, uint32_t objects, uint64_t slots, uint32_t roots, Error *error) {
  *graph = (Graph){
      .objects = objects,
      .slots = slots,
      .roots = roots,
      .size = graph_array(objects, sizeof *graph->size, error),
      .first_slot = graph_array((size_t)objects + 1, sizeof *graph->first_slot, error),
      .target = graph_array(slots, sizeof *graph->target, error),
      .root = graph_array(roots, sizeof *graph->root, error),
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
  *graph = (Graph){};
}
