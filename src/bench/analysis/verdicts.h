/* Decides whether cases got faster or slower. A verdict needs the whole interval on its side of the
 * threshold, and the intervals are widened so that all of them hold together (Bonferroni). */
#pragma once

#include "bench/analysis/analysis.h"
#include "bench/analysis/summary.h"

typedef enum {
  VERDICT_FASTER,
  VERDICT_SLOWER,
  VERDICT_SAME,
  VERDICT_INCONCLUSIVE,
  VERDICT_MISSING,
  VERDICT_COUNT,
} Verdict;

/* One figure of one case. */
typedef struct {
  const CaseSummary *base, *new; /* one may be nullptr */
  Figure figure;
  Estimate ratio; /* new over base */
  Verdict verdict;
  char *flags; /* those of either side; may be nullptr */
} Judgement;

typedef struct {
  const Summary *base, *new; /* the same, when judging against a baseline */
  CompareOptions options;
  Judgement *items;
  size_t count, capacity;
  double confidence; /* of each interval */
  RatioMean mean;    /* over each case's first figure */
  size_t totals[VERDICT_COUNT];
  bool any_unpaired;
  unsigned absent_shard; /* or 0 */
  bool failed;
} Comparison;

Verdict verdict_of(Estimate ratio, double threshold);

/* Judges each case of `new` against the same case of `base` or, if they are one summary, against
 * its baseline. The summaries must outlive the comparison. */
bool comparison_compute(const Summary *base, const Summary *new, const CompareOptions *options,
                        Comparison *comparison, Error *error);
void comparison_free(Comparison *comparison);
