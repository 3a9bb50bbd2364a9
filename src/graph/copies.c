#include "graph/copies.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "platform/limits.h"

static void copy_shifted(uint32_t *to, const uint32_t *from, uint64_t count, uint32_t shift) {
  for (uint64_t i = 0; i < count; i++) to[i] = from[i] == GRAPH_NULL ? GRAPH_NULL : from[i] + shift;
}

bool graph_repeat(Graph *graph, uint32_t copies, Error *error) {
  if (copies <= 1 || graph->objects == 0) return true;
  uint64_t objects = (uint64_t)graph->objects * copies;
  if (objects > GRAPH_MAX_OBJECTS)
    return error_set(error, "%" PRIu64 " objects are more than the limit of %" PRIu32, objects,
                     GRAPH_MAX_OBJECTS);
  size_t label_bytes = graph->origin.label ? sizeof *graph->origin.label : 0;
  double bytes = copies * graph_memory(graph->objects, (double)graph->slots, graph->roots);
  Graph all;
  if (!limits_check_memory(bytes + (double)(objects * label_bytes), "the graph", error) ||
      !graph_create(&all, (uint32_t)objects, graph->slots * copies, graph->roots * copies, error))
    return false;
  uint32_t *label = label_bytes ? graph_array(objects, label_bytes, error) : nullptr;
  if (label_bytes && !label) {
    graph_free(&all);
    return false;
  }
  for (uint32_t copy = 0; copy < copies; copy++) {
    uint32_t base = copy * graph->objects;
    memcpy(&all.size[base], graph->size, graph->objects * sizeof *all.size);
    if (label) memcpy(&label[base], graph->origin.label, graph->objects * label_bytes);
    for (uint32_t i = 0; i <= graph->objects; i++)
      all.first_slot[base + i] = copy * graph->slots + graph->first_slot[i];
    copy_shifted(&all.target[copy * graph->slots], graph->target, graph->slots, base);
    copy_shifted(&all.root[copy * graph->roots], graph->root, graph->roots, base);
  }
  all.seed = graph->seed;
  all.origin = graph->origin;
  all.origin.label = label;
  all.origin.weak_references_dropped *= copies;
  graph->origin = (GraphOrigin){.label = graph->origin.label}; /* `all` owns the rest now */
  graph_free(graph);
  *graph = all;
  return true;
}
