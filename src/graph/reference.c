#include "graph/reference.h"

#include <stdlib.h>

#include "graph/traversal.h"

bool reference_compute(const Graph *graph, Reference *reference, Error *error) {
  *reference = (Reference){};
  Traversal traversal;
  if (!traversal_compute(graph, false, &traversal, error)) return false;
  Reference found = {.live = graph_array(graph->objects, 1, error),
                     .live_objects = traversal.count};
  for (uint32_t object = 0; found.live && object < graph->objects; object++) {
    if (!traversal_saw(&traversal, object)) continue;
    found.live[object] = 1;
    found.live_bytes += graph_object_bytes(graph, object);
    found.live_references += graph_reference_count(graph, object);
  }
  traversal_free(&traversal);
  *reference = found;
  return found.live != nullptr;
}

void reference_free(Reference *reference) {
  free(reference->live);
  *reference = (Reference){};
}
