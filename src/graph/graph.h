/* A heap's shape as plain index arrays, the same whether it was generated or imported.
 * Objects are allocated in index order. */
#pragma once

#include "base/common.h"
#include "base/error.h"

constexpr uint32_t GRAPH_NULL = UINT32_MAX;
constexpr uint32_t GRAPH_MAX_OBJECTS = UINT32_MAX - 1;

enum { GRAPH_HEADER_BYTES = 8, GRAPH_SLOT_BYTES = 8 };

/* Steps between a prefetch and its use in a pass over a graph: enough to cover a miss to memory. */
enum { GRAPH_AHEAD = 32 };

/* The most that fits in an object whose size is 32 bits. */
constexpr uint32_t GRAPH_MAX_OBJECT_SLOTS = (UINT32_MAX - GRAPH_HEADER_BYTES) / GRAPH_SLOT_BYTES;

/* What a file says beyond the shape. None of it reaches a Heap or a .graph file. */
typedef struct {
  /* Object i is called text + offset[label[i]]: its type in a dump, its name in an edge list.
   * `label` is nullptr when objects have only their indices, or labels were not asked for. */
  uint32_t *label;
  uint64_t *offset;
  char *text;
  uint32_t labels;
  bool labels_are_types;
  uint64_t weak_references_dropped;
  char root_names[256]; /* the roots that an edge list or matrix was given, for the user to see */
  char notice[256];     /* anything else that the user must be told, or empty */
} GraphOrigin;

typedef struct {
  uint32_t objects, roots;
  uint64_t slots;
  uint32_t *size; /* bytes as given; see graph_object_bytes */
  /* objects + 1 entries: object i has target[first_slot[i]..first_slot[i+1]) */
  uint64_t *first_slot;
  uint32_t *target; /* an object's index, or GRAPH_NULL */
  uint32_t *root;   /* distinct objects */
  uint64_t seed;    /* decides the shuffled layout; 0 for a file */
  GraphOrigin origin;
} Graph;

/* A zeroed array for free(), on huge pages if it is large: graphs are read at random. */
void *graph_array(size_t count, size_t item_bytes, Error *error);

/* Memory that the four arrays of such a graph take. */
static inline double graph_memory(double objects, double slots, double roots) {
  return (sizeof(uint32_t) + sizeof(uint64_t)) * objects + sizeof(uint32_t) * (slots + roots);
}

/* Allocates the four arrays, zeroed. Every array of a Graph comes from the C heap. */
bool graph_create(Graph *graph, uint32_t objects, uint64_t slots, uint32_t roots, Error *error);
/* Frees every array and leaves the graph empty. */
void graph_free(Graph *graph);

static inline uint32_t graph_slot_count(const Graph *graph, uint32_t object) {
  return (uint32_t)(graph->first_slot[object + 1] - graph->first_slot[object]);
}

/* An object's size, raised to hold its header and slots. */
static inline uint32_t graph_object_bytes(const Graph *graph, uint32_t object) {
  return MAX(graph->size[object],
             GRAPH_HEADER_BYTES + GRAPH_SLOT_BYTES * graph_slot_count(graph, object));
}

/* An object's slots that are not null. */
static inline uint32_t graph_reference_count(const Graph *graph, uint32_t object) {
  uint32_t references = 0;
  for (uint64_t slot = graph->first_slot[object]; slot < graph->first_slot[object + 1]; slot++)
    references += graph->target[slot] != GRAPH_NULL;
  return references;
}
