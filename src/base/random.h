/* Seeded random numbers that are the same on every machine (SplitMix64; Steele, Lea and Flood). */
#pragma once

#include <stdint.h>

typedef struct {
  uint64_t state; /* any value is a good seed */
} Random;

/* A bijection that scatters its input; also serves as a hash of an integer. */
static inline uint64_t random_mix(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

static inline uint64_t random_next(Random *random) {
  return random_mix(random->state += 0x9e3779b97f4a7c15);
}

/* In [0, bound), with a bias of at most bound / 2^64. */
static inline uint64_t random_below(Random *random, uint64_t bound) {
  return (uint64_t)(((unsigned __int128)random_next(random) * bound) >> 64);
}

/* In [0, 1). */
static inline double random_fraction(Random *random) {
  return (double)(random_next(random) >> 11) * 0x1p-53;
}
