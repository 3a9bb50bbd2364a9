/* What a file format provides, and what every reader needs. A new format is a file that defines a
 * Format, and a row in format.c. */
#pragma once

#include <stdio.h>

#include "graph/formats/format.h"
#include "graph/formats/input.h"

typedef struct {
  Choice choice;
  /* Looks at the first bytes without consuming any. nullptr if the format is only written. */
  bool (*recognise)(const Input *input);
  /* Fills an empty graph. After a failure, the caller frees what the graph holds. */
  bool (*read)(Input *input, const ReadOptions *options, Graph *graph, Error *error);
  bool takes_roots;   /* from --root, having none of its own */
  const char *ending; /* of the files that `write` makes; nullptr if the format is only read */
  /* The caller checks the stream for errors. */
  bool (*write)(FILE *file, const Graph *graph, Error *error);
} Format;

extern const Format graph_file_format, v8_format, hprof_format, ruby_format, matrix_market_format,
    edge_list_format, dot_format;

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

/* One of several arrays that have an item for each of the same things. */
typedef struct {
  void *array_address;
  size_t item_bytes;
} ReaderColumn;

/* Doubles arrays that share a capacity. */
bool reader_grow_columns(const ReaderColumn *columns, size_t count, size_t *capacity, Error *error);

/* `allocate` that refuses to outgrow the machine's memory. */
void *reader_allocate(size_t count, size_t item_bytes, Error *error);

/* Leaves each root once, where it first appears. */
bool reader_drop_repeated_roots(Graph *graph, Error *error);

/* For a reader that knows every object before it fills any slot. The first call makes the arrays
 * of sizes and labels; the reader then puts each object's slot count in first_slot[object + 1];
 * the second call turns the counts into positions and makes the slots. */
bool reader_allocate_objects(Graph *graph, uint32_t objects, bool with_labels, Error *error);
bool reader_allocate_slots(Graph *graph, Error *error);

/* Each refuses a count beyond what a Graph can hold: its objects, and the slots of one object. */
bool reader_check_objects(uint64_t objects, Error *error);
bool reader_check_slots(uint64_t slots, Error *error);

/* Adds to what the user is told, unless the same has been said. */
__attribute__((format(printf, 2, 3))) void reader_notice(Graph *graph, const char *format, ...);

/* A dump's size for an object, cut to what a Graph can hold. */
static inline uint32_t reader_size(Graph *graph, uint64_t bytes) {
  if (likely(bytes <= UINT32_MAX)) return (uint32_t)bytes;
  reader_notice(graph, "objects of over 4 GiB were cut to that size");
  return UINT32_MAX;
}
