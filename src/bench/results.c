#include "bench/results.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "bench/rows.h"
#include "bench/trace.h"

static bool count(Results *results, Receipt receipt, Error *error) {
  if (receipt.case_index >= results->plan->cases.count) return true;
  Tally *tally = &results->tallies[receipt.case_index];
  if (!array_reserve(&tally->figures, &tally->capacity, tally->finished + 1, sizeof(double), error))
    return false;
  tally->figures[tally->finished++] = receipt.figure;
  tally->worst = MAX(tally->worst, receipt.status);
  tally->given_up |= receipt.status == STATUS_TIMEOUT || receipt.status == STATUS_UNAVAILABLE;
  return true;
}

static bool start(Results *results, Error *error) {
  Folder *folder = results->folder;
  facts_put_all(folder, &results->facts);
  rows_put_cases(folder_stream(folder, FILE_CASES), &results->plan->cases);
  rows_put_headers(folder);
  if (results->plan->options.trace) trace_put_start(folder_stream(folder, FILE_TRACE));
  return folder_commit(folder, (Receipt){NO_CASE}, error);
}

static bool resume(Results *results, Error *error) {
  if (!facts_resume(results->folder, &results->facts, error)) return false;
  for (size_t i = 0; i < folder_commits(results->folder); i++)
    if (!count(results, folder_earlier_receipt(results->folder, i), error)) return false;
  return true;
}

bool results_open(Results *results, const char *path, const Plan *plan, const Topology *topology,
                  const char *command, const Settings *build, Error *error) {
  *results =
      (Results){plan, topology, .tallies = allocate(plan->cases.count, sizeof(Tally), error)};
  if (!results->tallies || !facts_gather(plan, topology, command, build, &results->facts, error))
    return false;
  results->folder = folder_open(path, plan->options.resume, error);
  if (!results->folder) return false;
  return folder_commits(results->folder) ? resume(results, error) : start(results, error);
}

void results_close(Results *results) {
  for (size_t i = 0; results->tallies && i < results->plan->cases.count; i++)
    free(results->tallies[i].figures);
  free(results->tallies);
  settings_free(&results->facts);
  folder_close(results->folder);
}

bool results_add(Results *results, size_t case_index, const Outcome *outcome, Error *error) {
  Folder *folder = results->folder;
  const Case *item = &results->plan->cases.items[case_index];
  unsigned number = results->tallies[case_index].finished + 1;
  Receipt receipt = {(uint32_t)case_index, outcome_worst_status(outcome)};
  rows_put_invocation(folder, item, number, outcome, topology_facts(results->topology));
  return (!results->plan->options.trace ||
          trace_put_invocation(folder_stream(folder, FILE_TRACE), folder_commits(folder), item,
                               number, outcome, error)) &&
         facts_put_new(folder, outcome, &results->facts, error) &&
         outcome_figure(outcome, &receipt.figure, error) && folder_commit(folder, receipt, error) &&
         count(results, receipt, error);
}

bool results_have_failure(const Results *results) {
  for (size_t i = 0; i < results->plan->cases.count; i++)
    if (results->tallies[i].worst >= STATUS_TIMEOUT) return true;
  return false;
}
