/* What a file format provides, and what every reader needs. A new format is a file that defines a
 * Format, and a row in format.c. */
#pragma once

#include <stdio.h>

#include "graph/formats/format.h"
#include "graph/formats/input.h"

typedef struct {
  Choice choice;
  /* Looks at the first bytes without consuming any. NULL if the format is only written. */
  bool (*recognise)(const Input *input);
  /* Fills an empty graph. After a failure, the caller frees what the graph holds. */
  bool (*read)(Input *input, const ReadOptions *options, Graph *graph, Error *error);
  bool takes_roots;   /* from --root, having none of its own */
  const char *ending; /* of the files that `write` makes; NULL if the format is only read */
  /* The caller checks the stream for errors. */
  bool (*write)(FILE *file, const Graph *graph, Error *error);
} Format;

extern const Format graph_file_format;

/* Whether the path has this ending in any letter case, with or without ".gz" after it. */
bool path_has_ending(const char *path, const char *ending);

/* array_reserve that refuses to outgrow the machine's memory. */
bool reader_grow(void *array_address, size_t *capacity, size_t needed, size_t item_bytes,
                 Error *error);

/* Readers' arrays grow with the data that has arrived, never by a count that a file claims. */
static inline bool reader_reserve(void *array_address, size_t *capacity, size_t needed,
                                  size_t item_bytes, Error *error) {
  return likely(needed <= *capacity) ||
         reader_grow(array_address, capacity, needed, item_bytes, error);
}

/* `allocate` that refuses to outgrow the machine's memory. */
void *reader_allocate(size_t count, size_t item_bytes, Error *error);

/* Leaves each root once, where it first appears. */
bool reader_drop_repeated_roots(Graph *graph, Error *error);
