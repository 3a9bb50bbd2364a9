/* How cases and estimates read in a table. */
#pragma once

#include "bench/analysis/document.h"
#include "bench/analysis/run_data.h"
#include "bench/analysis/statistics.h"

/* Finds the keys that tell a table's cases apart, so that it needs no column for the others.
 * Starts as all zeros. */
typedef struct {
  const char *values[KEY_COUNT]; /* the first that each had */
  unsigned varying;              /* a bit for each key */
} KeyChoice;

void key_choice_add(KeyChoice *choice, const CaseData *data);

/* Starts a row with the case's workload and varying keys. */
void cells_of_case(Document *document, const KeyChoice *choice, const CaseData *data);

/* Notes the values that all of the table's cases share. */
void note_shared_keys(Document *document, const KeyChoice *choice);

/* Returned by value, for use inside a call. Empty for what is not known. */
typedef struct {
  char text[96];
} Cell;

Cell cell_duration(double nanoseconds);     /* 1.25 ms */
Cell cell_time(Estimate nanoseconds);       /* 1.25 ms ±2.1% */
Cell cell_ratio(Estimate ratio);            /* 1.92 (1.85-1.99) */
Cell cell_signed_percent(Estimate percent); /* +3.1% (+2.0 to +4.2) */
Cell cell_number(double number, int decimals, const char *unit);
