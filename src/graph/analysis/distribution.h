/* Whole numbers, counted by their power of two. */
#pragma once

#include "base/common.h"

enum { DISTRIBUTION_BINS = 65 };

typedef struct {
  uint64_t count, min, max;
  double sum;
  uint64_t bins[DISTRIBUTION_BINS]; /* of 0, 1, 2 to 3, 4 to 7 and so on */
} Distribution;

static inline void distribution_add(Distribution *distribution, uint64_t value) {
  distribution->min = distribution->count++ ? MIN(distribution->min, value) : value;
  distribution->max = MAX(distribution->max, value);
  distribution->sum += (double)value;
  distribution->bins[value ? 64 - __builtin_clzll(value) : 0]++;
}

static inline double distribution_mean(const Distribution *distribution) {
  return distribution->count ? distribution->sum / (double)distribution->count : 0;
}

/* The least and the greatest value that a bin takes. */
static inline uint64_t distribution_bin_from(unsigned bin) {
  return bin ? UINT64_C(1) << (bin - 1) : 0;
}
static inline uint64_t distribution_bin_to(unsigned bin) {
  return bin ? 2 * distribution_bin_from(bin) - 1 : 0;
}
