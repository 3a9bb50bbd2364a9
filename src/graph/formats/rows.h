/* A table, a row at a time, less its comments and empty rows. Rows with a quoted field go through
 * libcsv; the others are split where they lie, which is several times faster. */
#pragma once

#include <csv.h>

#include "graph/formats/lines.h"

enum { ROW_FIELDS = 32 };

typedef struct {
  Lines lines;
  char separator;         /* a space stands for any run of spaces and tabs */
  Span field[ROW_FIELDS]; /* the row's first fields, trimmed; valid until the next row */
  unsigned fields;        /* up to the last of those that is not empty */
  uint64_t line;          /* where the row starts */

  struct csv_parser parser;
  char *unquoted; /* the text of the fields of a row with quotes */
  size_t unquoted_bytes;
  bool row_ended;
} Rows;

void rows_start(Rows *rows, Lines lines, char separator);
void rows_free(Rows *rows);

/* False at the end of the file, and on failure, which sets lines.failed. */
bool rows_next(Rows *rows);

/* The fast way through a large list: takes the next row only if it is two plain numbers and
 * nothing that needs care. Any further columns come as one field. */
bool rows_next_numbers(Rows *rows, uint64_t numbers[2]);

static inline Span rows_field(const Rows *rows, unsigned column) {
  return column < rows->fields ? rows->field[column] : span_of("");
}

/* Whether a line holds nothing but blanks or a comment. */
bool line_is_idle(Span line);
