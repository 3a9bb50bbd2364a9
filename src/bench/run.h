/* A run: the builds that are measured, and the folder that their results go to. */
#pragma once

#include "bench/results.h"

typedef struct {
  const char *name; /* "base" or "new" under --against; else nullptr, like `program` */
  const char *program;
  Results results;
} Build;

typedef struct {
  Plan *plan;
  const Topology *topology;
  const Observer *observer;
  char *path, *own_program;
  Build builds[2]; /* this one is the last */
  size_t build_count;
} Run;

/* Opens and locks the folders for a surveyed plan. `own_facts` describes this build. Close the run
 * even after a failure. */
bool run_open(Run *run, const char *command, const Settings *own_facts, Error *error);
void run_close(Run *run);
