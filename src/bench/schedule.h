/* The order of a run's invocations. Graphs are taken one at a time. Each round invokes every case
 * of the graph once, so that a machine's drift falls on all of them alike. */
#pragma once

#include "bench/run.h"

/* Runs whatever is unfinished. A case that fails is a status in the results, not an error. */
bool schedule_run(Run *run, Error *error);
