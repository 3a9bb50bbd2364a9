/* From what a user types to a Graph: `SHAPE[:key=value,...]`, `A+B`, or the path of a file. */
#pragma once

#include "base/choice.h"
#include "graph/graph.h"

typedef struct {
  Choice choice;
  bool shuffles;
} Layout;

extern const ChoiceTable shapes, layouts;

/* Options for files. All zeros reads a file as it is. */
typedef struct {
  const char *roots;    /* --root NAME,... */
  uint32_t copies;      /* --copies; 0 means 1 */
  const Layout *layout; /* --layout; also the layout of a shape that names none */
  bool keep_labels;     /* fill GraphOrigin's labels, at a cost in time and memory */
} WorkloadOptions;

/* One graph's description, with every sweep resolved to a single value. */
typedef struct {
  char *text;   /* builds this graph when typed again */
  char *series; /* `text` less a swept `objects` or `seed`: the `workload` column */
  bool is_file;
  const Layout *layout;   /* the first that the text names, or nullptr */
  uint64_t objects, seed; /* of a shape; 0 for a file */
  double graph_bytes;     /* of a shape, without generating it: its Graph's peak memory, */
  double object_bytes;    /* and the sum of its objects' sizes; 0 for a file */
} Workload;

typedef struct {
  Workload *items;
  size_t count, capacity;
} WorkloadList;

/* Checks the text (or that the file exists) and appends one Workload for each value of its sweeps.
 * Generates and reads nothing. */
bool workload_expand(const char *text, WorkloadList *list, Error *error);
void workload_list_free(WorkloadList *list);

/* Whether the text names a file. A valid shape never does, whatever files exist. */
bool workload_is_file(const char *text);

/* Generates or reads the graph of a text that has no sweep. Refuses what cannot fit in memory. */
bool workload_load(const char *text, const WorkloadOptions *options, Graph *graph, Error *error);

/* The same graph with its objects in a seeded random order; lets one reading of a file serve both
 * layouts. Equal to loading it with the shuffled layout. */
bool workload_shuffle(Graph *graph, Error *error);
