/* Estimates with intervals from Student's t, over one figure per invocation. NAN stands for what
 * is not known: a single figure gives a value without an interval, and none gives neither. */
#pragma once

#include <math.h>

#include "base/common.h"

constexpr double CONFIDENCE = 0.95;

typedef struct {
  double value, low, high;
} Estimate;

#define NO_ESTIMATE ((Estimate){NAN, NAN, NAN})

/* The t that a Student variable exceeds in magnitude with probability 1 - confidence. */
double student_critical_value(double confidence, double degrees_of_freedom);

void sort_numbers(double *values, size_t count);

/* Sorts the values. */
double median(double *values, size_t count);

/* By nearest rank, so always a value that occurred. */
double percentile(const double *sorted, size_t count, double fraction);

Estimate estimate_mean(const double *values, size_t count, double confidence);

/* Not known unless every value is positive, like the ratios below. */
Estimate estimate_geometric_mean(const double *values, size_t count, double confidence);

/* The geometric mean of many ratios without their lowest and highest fifth, so that a few
 * disturbed invocations neither move it nor widen its interval (Tukey and McLaughlin, 1963).
 * Overwrites the values. */
Estimate estimate_trimmed_geometric_mean(double *values, size_t count, double confidence);

/* The ratio of the geometric means of two independent samples (Welch, 1947). */
Estimate estimate_unpaired_ratio(const double *over, size_t over_count, const double *under,
                                 size_t under_count, double confidence);

/* value * factor + offset, for a positive factor. */
Estimate estimate_scale(Estimate estimate, double factor, double offset);

/* The geometric mean of several cases' ratios. Cases of one run share its drift, so their errors
 * are taken to add up and not to cancel: the bounds are the means of the bounds. */
typedef struct {
  Estimate log_sum;
  size_t count;
} RatioMean;

/* Leaves out a ratio that is not known. */
void ratio_mean_add(RatioMean *mean, Estimate ratio);
Estimate ratio_mean_estimate(const RatioMean *mean);
