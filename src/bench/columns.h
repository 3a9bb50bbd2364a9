/* The columns that start every row of a result file and say which case it belongs to. */
#pragma once

typedef enum {
  COLUMN_CASE,
  COLUMN_WORKLOAD,
  COLUMN_OBJECTS,
  COLUMN_SEED,
  COLUMN_LAYOUT,
  COLUMN_COPIES,
  COLUMN_MARKER,
  COLUMN_THREADS,
  COLUMN_TERMINATION,
  COLUMN_STEAL,
  COLUMN_PREFETCH,
  COLUMN_PIN,
  COLUMN_NUMA,
  COLUMN_PAGES,
  COLUMN_ALLOCATOR,
  COLUMN_MODE,
  COLUMN_BARRIER,
  COLUMN_MUTATOR,
  COLUMN_MUTATORS,
  COLUMN_PARAMETERS,
  LEADING_COLUMNS,
} LeadingColumn;

extern const char *const leading_columns[LEADING_COLUMNS];
