/* What edge lists and matrices share: edges that come in any order, and roots given by name. */
#pragma once

#include "graph/formats/reader.h"
#include "graph/formats/span.h"

typedef struct {
  uint32_t source, target;
} Edge;

typedef struct {
  Edge *items;
  size_t count, capacity;
} Edges;

static inline bool edges_add(Edges *edges, Edge edge, Error *error) {
  if (!reader_reserve(&edges->items, &edges->capacity, edges->count + 1, sizeof edge, error))
    return false;
  edges->items[edges->count++] = edge;
  return true;
}

/* Makes the graph's objects and slots. An object's slots keep the order of its edges. */
bool edges_build(const Edges *edges, uint32_t objects, bool with_labels, Graph *graph,
                 Error *error);

/* The object with this name, or GRAPH_NULL. */
typedef uint32_t FindObject(const void *context, Span name);

/* Sets the roots, and root_names, from NAME,... */
bool edges_name_roots(const char *names, FindObject *find, const void *context, Graph *graph,
                      Error *error);

/* Adds to root_names, which ends in "..." once it is full. */
void edges_show_root(Graph *graph, Span name);
