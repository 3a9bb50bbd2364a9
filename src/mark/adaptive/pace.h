/* Whether a loop asks for its misses at an even pace or in bursts.
 *
 * An even pace overlaps misses with work, but on a large heap in a virtual machine bursts are
 * faster. The likely cause is that the page tables have left the cache, and only prefetches that
 * lie side by side are looked up together. Nothing but timing tells which pace is better, and that
 * changes with the machine's load. */
#pragma once

#include "base/common.h"
#include "platform/clock.h"

enum {
  BURST = 32,
  /* One stint in this many tries the pace that is behind, which costs about 1%. */
  TRIAL_EVERY = 32,
  /* Trials vote, so an interrupt spoils only one. This many in a row undo any lead. */
  MOST_VOTES = 4,
};

/* All zero at the start of a cycle. */
typedef struct {
  unsigned stints;
  int votes; /* for bursts */
  uint64_t start_ns;
  double usual_cost; /* of the stint before a trial */
} Pace;

static inline bool pace_is_on_trial(const Pace *pace) {
  return pace->stints % TRIAL_EVERY == TRIAL_EVERY - 1;
}

static inline bool pace_is_timed(const Pace *pace) {
  return pace->stints % TRIAL_EVERY >= TRIAL_EVERY - 2;
}

/* Returns whether this stint uses bursts. */
static inline bool pace_begin(Pace *pace) {
  if (pace_is_timed(pace)) pace->start_ns = clock_now();
  return (pace->votes > 0) != pace_is_on_trial(pace);
}

/* For a timed stint, with its time for each unit of work. */
static inline void pace_judge(Pace *pace, double cost) {
  if (!pace_is_on_trial(pace)) {
    pace->usual_cost = cost;
    return;
  }
  bool bursts_won = (pace->votes > 0) != (cost < pace->usual_cost);
  pace->votes =
      bursts_won ? MIN(pace->votes + 1, MOST_VOTES) : MAX(pace->votes - 1, 1 - MOST_VOTES);
}

static inline void pace_end(Pace *pace, size_t work) {
  if (pace_is_timed(pace))
    pace_judge(pace, (double)(clock_now() - pace->start_ns) / (double)MAX(work, 1));
  pace->stints++;
}
