/* Everything derived from a result folder's raw rows: summaries, intervals and verdicts.
 * docs/statistics.md has the methods. The texts that these functions return are the caller's to
 * print and free. */
#pragma once

#include "base/common.h"
#include "base/error.h"

/* Writes FOLDER/summary.csv and returns the table for a terminal. `baseline` is "AXIS=VALUE", or
 * nullptr for the one that machine.csv records, if any. */
char *analysis_summarise(const char *folder, const char *baseline, Error *error);

/* The figure that stands for one invocation: the median of its cycles. Reorders them. */
double analysis_invocation_figure(double *cycles, size_t count);

/* The relative half-width (0.02 is 2%) of the 95% interval over one figure per invocation.
 * Infinite with fewer than two. */
double analysis_half_width(const double *figures, size_t count);

/* Under this, code placement alone moves a marker's time from one build to the next. */
constexpr double DEFAULT_THRESHOLD = 0.05;

/* Reads the value of --threshold, such as 5% or 0.05. */
bool analysis_parse_threshold(const char *text, double *threshold, Error *error);

typedef enum { COMPARE_TABLE, COMPARE_MARKDOWN, COMPARE_JSON } CompareFormat;

typedef struct {
  double threshold; /* the smallest change that matters, as a fraction */
  bool strict;      /* `inconclusive` fails too */
  CompareFormat format;
} CompareOptions;

/* Verdicts on the cases of `new_folder` against those of `base_folder`. Invocations are paired when
 * the two are the base/ and new/ of one folder. `*failed` says that the exit status is 1. */
char *analysis_compare(const char *base_folder, const char *new_folder,
                       const CompareOptions *options, bool *failed, Error *error);

/* The same for one folder: each case against its counterpart with `baseline`, "AXIS=VALUE". With
 * nullptr, against the baseline that the run recorded or, after --against, new/ against base/. */
char *analysis_compare_baseline(const char *folder, const char *baseline,
                                const CompareOptions *options, bool *failed, Error *error);
