/* How an edge list is written, judged from its first rows: the separator, and the header if it has
 * one that cannot be mistaken. docs/formats.md has the rules. */
#pragma once

#include "graph/formats/rows.h"

/* The third column of an exported list. It says that the list has its own roots, rows without a
 * target, and an apostrophe before any name that a spreadsheet would take for a formula. */
#define EXPORTED_ROOT_COLUMN "source_is_root"

typedef struct {
  char separator;
  unsigned source, target; /* columns */
  uint64_t header_line;    /* 0 without such a header */
  unsigned header_fields;
  bool exported;
} Dialect;

/* Consumes the comments that open the file, and nothing else. */
bool dialect_survey(Lines *lines, Dialect *dialect);

/* Whether this row is a header such as "source,target", and if so which columns those are. */
bool dialect_is_header(const Rows *rows, unsigned *source, unsigned *target);

/* Whether these are words such as "parent" and "child", which head columns but also name nodes. */
bool dialect_may_be_header(Span source, Span target);

/* Whether the field is a number of any kind: 12, -0.5, 1e3, 0,5 or 0x7f00. */
bool field_is_numeric(Span field);
