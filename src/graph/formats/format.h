/* Graph files and heap dumps. */
#pragma once

#include "base/choice.h"
#include "graph/graph.h"

extern const ChoiceTable formats;

typedef struct {
  const char *roots; /* --root NAME,... or nullptr; an error for a format that has its own roots */
  bool keep_labels;
} ReadOptions;

/* Recognises the format, gzipped or not, and reads the whole file or nothing. */
bool format_read(const char *path, const ReadOptions *options, Graph *graph, Error *error);

/* Writes .graph, .csv or .dot, as the path's ending says. On failure the path is as it was. */
bool format_write(const char *path, const Graph *graph, Error *error);

/* Writes the bytes of a .graph file to an open descriptor. */
bool graph_file_write(int descriptor, const Graph *graph, Error *error);
