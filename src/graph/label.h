/* The names that a file gives its objects, made safe to show. */
#pragma once

#include "graph/graph.h"

/* Returned by value, like a Quantity. */
typedef struct {
  char text[1024];
} Printable;

/* Valid UTF-8 with `?` for each control character or stray byte. After `most_bytes`, or all that a
 * Printable holds, it ends in "...". */
Printable printable_text(const char *text, size_t most_bytes);

/* An object's type or name, cut to suit a line; without labels, `#` and its index. */
Printable graph_printable_label(const Graph *graph, uint32_t object);
