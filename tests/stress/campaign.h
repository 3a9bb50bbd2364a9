/* Trials with one seed after another, for a test program that takes [CYCLES [FIRST_SEED]]. */
#pragma once

#include "stress/trial.h"

typedef struct {
  uint64_t cycles, first_seed;
  TrialLimits limits;
  bool (*run)(Trial *trial, Error *error);
} Campaign;

/* Exits if they are not numbers. */
void campaign_read_arguments(Campaign *campaign, int count, char **arguments);

/* Runs trials until they have checked that many cycles, and prints how many each choice had.
 * A trial that fails, crashes or hangs ends it, and is named with its seed. */
void campaign_run(const Campaign *campaign);

/* The cmocka teardown for a test that calls campaign_run. */
int campaign_teardown(void **state);
