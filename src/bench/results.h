/* One build's results: its folder, and how far each case has come. */
#pragma once

#include "bench/facts.h"

typedef struct {
  unsigned finished; /* invocations, which always are the first so many */
  Status worst;
  bool given_up;   /* it hung or cannot run, and would again */
  double *figures; /* one for each finished invocation */
  size_t capacity;
} Tally;

typedef struct {
  const Plan *plan;
  const Topology *topology;
  Folder *folder;
  Settings facts;
  Tally *tallies; /* one for each case */
} Results;

/* Starts the folder, or takes up where it stopped. Close the results even after a failure. */
bool results_open(Results *results, const char *path, const Plan *plan, const Topology *topology,
                  const char *command, const Settings *build, Error *error);
void results_close(Results *results);

/* Commits the case's next invocation. */
bool results_add(Results *results, size_t case_index, const Outcome *outcome, Error *error);

/* Whether a case was wrong, crashed or timed out. */
bool results_have_failure(const Results *results);
