/* Writes RFC 4180 rows to a stream, whose owner checks it for errors when flushing or closing. */
#pragma once

#include <stdio.h>

#include "base/common.h"

/* Text that starts with one of these is written behind an apostrophe, so that a spreadsheet does
 * not take it for a formula. The reader removes the apostrophe. */
#define CSV_GUARDED_STARTS "=+-@\t\r'"

typedef struct {
  FILE *file;
  bool in_row; /* initially false */
} CsvWriter;

/* Quoted only where it has to be. nullptr is an empty cell. */
void csv_put_text(CsvWriter *writer, const char *text);

/* UINT64_MAX, which is UNMEASURED, is an empty cell. */
void csv_put_count(CsvWriter *writer, uint64_t count);

/* Six significant digits, or the nearest whole number if that has more. Not finite: empty. */
void csv_put_number(CsvWriter *writer, double number);

void csv_end_row(CsvWriter *writer);
