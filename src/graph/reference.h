/* The right answer: which objects of a Graph are reachable. It shares no code with any marker. */
#pragma once

#include "graph/graph.h"

typedef struct {
  uint8_t *live; /* 1 or 0 for each object */
  uint64_t live_objects, live_references;
  uint64_t live_bytes; /* the sum of graph_object_bytes */
} Reference;

bool reference_compute(const Graph *graph, Reference *reference, Error *error);
void reference_free(Reference *reference);
