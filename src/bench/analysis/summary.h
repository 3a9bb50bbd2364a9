/* Everything that is said about each case of a run: its estimates, and its ratios to other cases.
 */
#pragma once

#include "bench/analysis/pause_statistics.h"

typedef struct {
  Estimate estimate;
  const CaseData *against; /* nullptr if there is no such case */
} Ratio;

typedef struct {
  const CaseData *data;
  Figures figures;
  Estimate estimates[FIGURE_COUNT];
  PauseStatistics pauses;
  double live_objects, heap_bytes, threads_used, termination_ns; /* medians of all cycles */
  double lost_objects;                                           /* their sum */

  /* The other's time over this one's. */
  Ratio speedup, speedup_vs_best, speedup_vs_peers;
  Estimate efficiency;
  /* This one's time over the other's. */
  Ratio wall_vs_best,
      cpu_vs_best; /* end to end, against the real barrier with the least wall time */
  Ratio baseline;
} CaseSummary;

typedef struct {
  RunData run;
  CaseSummary *cases;   /* in the run's order */
  const char *baseline; /* empty if there is none */
} Summary;

/* Loads the folders that were added to `summary->run`. A nullptr baseline means the recorded one.
 */
bool summary_compute(Summary *summary, const char *baseline, RowKind last, Error *error);
void summary_free(Summary *summary);

/* The figures by which two cases are compared, most telling first. Returns their number. */
size_t compared_figures(const CaseData *a, const CaseData *b, Figure figures[static 2]);

/* The barrier's extra time in percent; `phase` is FIGURE_IDLE or FIGURE_MARKING. */
Estimate summary_overhead(const CaseSummary *summary, Figure phase);
