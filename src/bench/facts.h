/* machine.csv: what a run was made with, and on. */
#pragma once

#include "bench/folder.h"
#include "bench/outcome.h"
#include "bench/plan.h"

/* `build` has what only the build itself can tell, such as its commit and compiler. */
bool facts_gather(const Plan *plan, const Topology *topology, const char *command,
                  const Settings *build, Settings *facts, Error *error);

void facts_put_all(Folder *folder, const Settings *facts);

/* Replaces the facts with those of the folder's run, unless that is another plan, build or machine:
 * samples from two of those must never be pooled. */
bool facts_resume(const Folder *folder, Settings *facts, Error *error);

/* Adds the invocation's new facts. A key gets a row for each value that it has had. */
bool facts_put_new(Folder *folder, const Outcome *outcome, Settings *facts, Error *error);
