/* From workloads and options to the list of cases, checked before anything is read or run. */
#pragma once

#include "bench/baseline.h"
#include "bench/observer.h"
#include "bench/options.h"
#include "bench/own_peers.h"
#include "bench/suite.h"

typedef struct {
  RunOptions options;
  Baseline baseline;
  CaseList cases; /* of this shard, each once; those of one graph are together */

  /* What the above point into. */
  Source **sources;
  size_t source_count, source_capacity;
  void *sources_by_name, *cases_by_key; /* tsearch trees */
  Suite *suites;
  size_t suite_count, suite_capacity;
  OwnPeers own_peers;
} Plan;

/* `command_line` has the options and the workload arguments, and must outlive the plan. With no
 * workload, the plan is the quick suite. Free the plan even after a failure. */
bool plan_create(Plan *plan, const Section *command_line, const Topology *topology,
                 const Observer *observer, Error *error);
void plan_free(Plan *plan);

/* The number of cases, from `first` on, that share its graph. */
size_t plan_batch_size(const Plan *plan, size_t first);
