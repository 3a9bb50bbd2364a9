/* The columns of summary.csv, listed once for its header, its rows and the report's data. */
#pragma once

#include "bench/analysis/summary.h"

typedef struct ColumnSink {
  void (*text)(struct ColumnSink *sink, const char *name, const char *text);
  void (*number)(struct ColumnSink *sink, const char *name, double number); /* NAN is empty */
} ColumnSink;

void summary_columns(const CaseSummary *summary, ColumnSink *sink);

/* Three columns: NAME, NAME_low and NAME_high. */
void column_estimate(ColumnSink *sink, const char *name, Estimate estimate);

bool summary_write_csv(const Summary *summary, const char *folder, Error *error);
