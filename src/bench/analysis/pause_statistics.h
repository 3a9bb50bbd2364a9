/* A case's pauses, pooled over its invocations: percentiles, and minimum mutator utilisation (Cheng
 * and Blelloch, 2001), the least share of any window of a given length that a mutator had to run.
 */
#pragma once

#include "bench/analysis/figures.h"

typedef struct {
  double count, p50_ns, p90_ns, p99_ns, max_ns;
} Percentiles;

/* 10 us to 1 s, in steps of 1, 2, 5. */
enum { WINDOW_1_MS = 6, WINDOW_10_MS = 9, WINDOW_100_MS = 12, WINDOW_COUNT = 16 };

double utilisation_window_ns(size_t window);

typedef struct {
  Percentiles longest; /* of each cycle's longest pause */
  Percentiles of_kind[PAUSE_KINDS];
  double
      utilisation[WINDOW_COUNT]; /* NAN without mutators, or for a window longer than their run */
  bool starts_unknown;           /* so there is no utilisation */
} PauseStatistics;

bool pause_statistics_compute(const Figures *figures, PauseStatistics *statistics, Error *error);

typedef struct {
  double start, end;
} Stretch;

/* The most paused time in any window, for pauses that are in order and do not overlap. */
double most_paused_in_window(const Stretch *pauses, size_t count, double window);
