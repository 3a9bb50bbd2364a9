/* Reduces each invocation of a case to one number per figure. Invocations are independent; the
 * cycles inside one share its heap layout and its moment, so only their median counts. */
#pragma once

#include "bench/analysis/run_data.h"
#include "bench/analysis/statistics.h"

/* Of the barrier alone; these follow FIGURE_IDLE and FIGURE_MARKING. */
enum {
  BARRIER_RATIO, /* the time with the barrier over the time without */
  BARRIER_NS_PER_ACCESS,
  BARRIER_NS_PER_LOAD,
  BARRIER_NS_PER_STORE,
  BARRIER_SLOW_PATH_RATE,
  BARRIER_FIGURES,
};

typedef enum {
  FIGURE_MARK_NS,
  FIGURE_CPU_NS,
  FIGURE_OBJECTS_PER_S,
  FIGURE_BYTES_PER_S,
  FIGURE_PAUSE_NS, /* a cycle's longest */
  FIGURE_MUTATOR_NS,
  FIGURE_TOTAL_CPU_NS,
  FIGURE_FLOATING_OBJECTS,
  FIGURE_FLOATING_PERCENT,
  FIGURE_IDLE,
  FIGURE_MARKING = FIGURE_IDLE + BARRIER_FIGURES,
  FIGURE_COUNT = FIGURE_MARKING + BARRIER_FIGURES,
} Figure;

/* A case that failed has no invocations here, so that nothing can be derived from its times. */
typedef struct {
  const CaseData *data;
  size_t count;
  double *numbers;              /* of the invocations, rising */
  double *values[FIGURE_COUNT]; /* one for each invocation; NAN where it was not measured */
  double *scratch;              /* room for one more such array */
} Figures;

bool figures_compute(const CaseData *data, Figures *figures, Error *error);
void figures_free(Figures *figures);

/* Times, rates and ratios get a geometric mean; what can be zero or negative, an arithmetic one. */
Estimate figures_estimate(const Figures *figures, Figure figure);

/* Whether the nth invocations of the two ran side by side, for every n. */
bool figures_are_paired(const Figures *a, const Figures *b);

/* Equal to the ratio of the two estimates, with a 95% interval. */
Estimate figures_ratio(const Figures *over, const Figures *under, Figure figure);

/* The ratio that verdicts use: of paired invocations, it leaves out the most disturbed. */
Estimate figures_robust_ratio(const Figures *over, const Figures *under, Figure figure,
                              double confidence);

/* The rows of one invocation, out of rows that are sorted by invocation. */
Rows rows_of_invocation(const Rows *rows, size_t row_bytes, double invocation);

/* Writes the longest pause of each timed cycle in rows that are sorted; returns their number. */
size_t longest_pauses(const Rows *pauses, double *longest);
