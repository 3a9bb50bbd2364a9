#include "bench/analysis/statistics.h"

#include <stdlib.h>

/* With fewer, trimming costs more degrees of freedom than an outlier costs width. */
enum { FEWEST_TO_TRIM = 8 };

/* The regularised incomplete beta function, from its hypergeometric series. */
static double incomplete_beta(double x, double a, double b) {
  if (x > (a + 1) / (a + b + 2)) return 1 - incomplete_beta(1 - x, b, a);
  double sum = 1, term = 1;
  for (int n = 0; term > sum * 1e-15; n++) {
    term *= x * (a + b + n) / (a + 1 + n);
    sum += term;
  }
  return sum / a * exp(lgamma(a + b) - lgamma(a) - lgamma(b) + a * log(x) + b * log1p(-x));
}

double student_critical_value(double confidence, double degrees_of_freedom) {
  double low = 1e-3, high = 1e12;
  while (high > low * (1 + 1e-8)) {
    double t = sqrt(low * high);
    double x = degrees_of_freedom / (degrees_of_freedom + t * t);
    *(incomplete_beta(x, degrees_of_freedom / 2, 0.5) > 1 - confidence ? &low : &high) = t;
  }
  return high;
}

static int order_numbers(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

void sort_numbers(double *values, size_t count) {
  if (count > 1) qsort(values, count, sizeof *values, order_numbers);
}

double median(double *values, size_t count) {
  sort_numbers(values, count);
  return count ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}

double percentile(const double *sorted, size_t count, double fraction) {
  /* The slack keeps a product such as 0.07 * 100 from rounding up a whole rank. */
  size_t rank = (size_t)ceil(fraction * (double)count - 1e-9);
  return count ? sorted[MAX(rank, 1) - 1] : NAN;
}

typedef struct {
  double mean, variance, degrees_of_freedom; /* the variance is that of the mean */
} Moments;

static double unchanged(double value) { return value; }

static double positive_log(double value) { return value > 0 ? log(value) : NAN; }

static Moments moments(const double *values, size_t count, double (*transform)(double)) {
  if (count == 0) return (Moments){NAN, NAN, 0};
  double mean = 0, squares = 0, n = (double)count;
  for (size_t i = 0; i < count; i++) mean += transform(values[i]);
  mean /= n;
  for (size_t i = 0; i < count; i++) squares += pow(transform(values[i]) - mean, 2);
  return (Moments){mean, count > 1 ? squares / (n * (n - 1)) : NAN, n - 1};
}

static Estimate interval(Moments of, double confidence) {
  double reach = sqrt(of.variance);
  if (reach > 0) reach *= student_critical_value(confidence, of.degrees_of_freedom);
  return (Estimate){of.mean, of.mean - reach, of.mean + reach};
}

static Estimate exponential(Estimate logs) {
  return (Estimate){exp(logs.value), exp(logs.low), exp(logs.high)};
}

Estimate estimate_mean(const double *values, size_t count, double confidence) {
  return interval(moments(values, count, unchanged), confidence);
}

Estimate estimate_geometric_mean(const double *values, size_t count, double confidence) {
  return exponential(interval(moments(values, count, positive_log), confidence));
}

Estimate estimate_trimmed_geometric_mean(double *values, size_t count, double confidence) {
  Estimate plain = estimate_geometric_mean(values, count, confidence);
  if (count < FEWEST_TO_TRIM || !isfinite(plain.value)) return plain;
  sort_numbers(values, count);
  size_t cut = count / 5, kept = count - 2 * cut;
  Moments trimmed = moments(values + cut, kept, positive_log);
  /* The spread comes from the winsorised sample, in which each cut value is its nearest kept one.
   */
  for (size_t i = 0; i < cut; i++) {
    values[i] = values[cut];
    values[count - 1 - i] = values[count - 1 - cut];
  }
  trimmed.variance = moments(values, count, positive_log).variance * (double)(count * (count - 1)) /
                     (double)(kept * (kept - 1));
  return exponential(interval(trimmed, confidence));
}

Estimate estimate_unpaired_ratio(const double *over, size_t over_count, const double *under,
                                 size_t under_count, double confidence) {
  Moments a = moments(over, over_count, positive_log),
          b = moments(under, under_count, positive_log);
  Moments difference = {a.mean - b.mean, a.variance + b.variance};
  if (difference.variance > 0)
    difference.degrees_of_freedom =
        pow(difference.variance, 2) /
        (pow(a.variance, 2) / a.degrees_of_freedom + pow(b.variance, 2) / b.degrees_of_freedom);
  return exponential(interval(difference, confidence));
}

Estimate estimate_scale(Estimate estimate, double factor, double offset) {
  return (Estimate){estimate.value * factor + offset, estimate.low * factor + offset,
                    estimate.high * factor + offset};
}

void ratio_mean_add(RatioMean *mean, Estimate ratio) {
  if (isnan(ratio.value)) return;
  mean->log_sum.value += log(ratio.value);
  mean->log_sum.low += log(ratio.low);
  mean->log_sum.high += log(ratio.high);
  mean->count++;
}

Estimate ratio_mean_estimate(const RatioMean *mean) {
  if (mean->count == 0) return NO_ESTIMATE;
  return exponential(estimate_scale(mean->log_sum, 1 / (double)mean->count, 0));
}
