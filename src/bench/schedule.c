#include "bench/schedule.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/allocate.h"
#include "bench/fields.h"
#include "bench/invoke.h"
#include "bench/source.h"
#include "platform/clock.h"

typedef struct {
  Run *run;
  Case *cases;
  Outcome *readiness; /* of each built-in peer, in the order of their table */
  double work, work_done;
  uint64_t budget_ns; /* what --precision has left */
  size_t batches_left;
  Error *error;
} Schedule;

/* The cases of one graph, which is loaded when the first of them needs it. */
typedef struct {
  size_t first, end;
  bool loaded;
  Graph graph;
  Reference reference;
  int graph_file;
} Batch;

static const Tally *tally_of(const Schedule *schedule, size_t build, size_t index) {
  return &schedule->run->builds[build].results.tallies[index];
}

/* A guess at an invocation's time, in any unit: building the heap costs a few cycles' worth, and
 * starting a process as much as a small heap. */
static double work_of(const Case *item) {
  return ((double)item->objects + 1e5) * (item->cycles + 4);
}

static void estimate_work(Schedule *schedule) {
  const Plan *plan = schedule->run->plan;
  for (size_t i = 0; i < plan->cases.count; i++)
    for (size_t build = 0; build < schedule->run->build_count; build++) {
      unsigned wanted = schedule->cases[i].invocations;
      unsigned left = wanted - MIN(wanted, tally_of(schedule, build, i)->finished);
      schedule->work += left * work_of(&schedule->cases[i]);
    }
  for (size_t i = 0; i < plan->cases.count; i += plan_batch_size(plan, i)) schedule->batches_left++;
}

static size_t peer_count(void) {
  size_t count = 0;
  while (peers.rows[count]) count++;
  return count;
}

static bool prepare_peers(Schedule *schedule) {
  const Run *run = schedule->run;
  for (size_t row = 0; peers.rows[row]; row++) {
    const Peer *peer = (const Peer *)peers.rows[row];
    Outcome *readiness = &schedule->readiness[row];
    bool wanted = false;
    for (size_t i = 0; i < run->plan->cases.count; i++)
      wanted |= case_peer(&schedule->cases[i]) == peer;
    if (!wanted) continue;
    run->observer->progress(0, peer->choice.name);
    if (!invoke_prepare(peer, readiness, schedule->error)) return false;
    if (readiness->status != STATUS_OK)
      run->observer->notice("%s: %s: %s", peer->choice.name, status_words[readiness->status],
                            readiness->detail.message);
  }
  return true;
}

/* Why the case cannot run at all, or nullptr. */
static const Outcome *obstacle(const Schedule *schedule, const Case *item) {
  for (size_t row = 0; peers.rows[row]; row++)
    if (peers.rows[row] == item->axis[COLUMN_MARKER].row &&
        schedule->readiness[row].status != STATUS_OK)
      return &schedule->readiness[row];
  return nullptr;
}

static bool load_batch(Schedule *schedule, Batch *batch) {
  const Case *first = &schedule->cases[batch->first];
  const Source *source = first->source;
  if (batch->loaded) return true;
  batch->loaded = source_load(first, &batch->graph, schedule->error) &&
                  reference_compute(&batch->graph, &batch->reference, schedule->error);
  if (!batch->loaded) return false;
  if (source->is_file)
    schedule->run->observer->notice(
        "%s: %" PRIu64 " of %" PRIu32 " objects are live, from %" PRIu32 " root%s%s%s",
        source->name, batch->reference.live_objects, batch->graph.objects, batch->graph.roots,
        batch->graph.roots == 1 ? "" : "s", *source->root_names ? ": " : "", source->root_names);
  bool needs_file = schedule->run->plan->options.against;
  for (size_t i = batch->first; i < batch->end; i++)
    needs_file |= case_peer(&schedule->cases[i]) != nullptr;
  return !needs_file ||
         (batch->graph_file = anonymous_graph_file(&batch->graph, schedule->error)) >= 0;
}

static bool invoke(Schedule *schedule, Batch *batch, Build *build, size_t index) {
  const Run *run = schedule->run;
  Case *item = &schedule->cases[index];
  const Tally *tally = &build->results.tallies[index];
  if (obstacle(schedule, item))
    return results_add(&build->results, index, obstacle(schedule, item), schedule->error);
  run->observer->progress(schedule->work_done / fmax(schedule->work, 1), item->key);
  if (!load_batch(schedule, batch)) return false;
  DescriptorPath graph_path = descriptor_path(batch->graph_file);
  Request request = {item,
                     tally->finished + 1,
                     run->plan->options.trace,
                     graph_path.text,
                     &batch->graph,
                     &batch->reference,
                     run->topology};
  Outcome outcome;
  bool ran = build->program ? invoke_program(build->program, &request, &outcome, schedule->error)
                            : invoke_forked(&request, &outcome, schedule->error);
  Status status = outcome_worst_status(&outcome);
  if (ran && status > MAX(tally->worst, STATUS_UNSAFE))
    run->observer->notice("%s%s%s: %s: %s", build->name ? build->name : "", build->name ? ": " : "",
                          item->key, status_words[status], outcome_explain(&outcome));
  ran = ran && results_add(&build->results, index, &outcome, schedule->error);
  outcome_free(&outcome);
  return ran;
}

/* Two builds run back to back, and take turns at going first. */
static bool run_round(Schedule *schedule, Batch *batch, unsigned round) {
  Run *run = schedule->run;
  for (size_t i = batch->first; i < batch->end; i++)
    for (size_t turn = 0; turn < run->build_count; turn++) {
      size_t build = (turn + round + i) % run->build_count;
      const Tally *tally = tally_of(schedule, build, i);
      bool planned = round <= schedule->cases[i].invocations;
      bool added = run->plan->options.precision && tally->worst <= STATUS_UNSAFE;
      if (tally->finished >= round) continue;
      if ((planned || added) && !tally->given_up &&
          !invoke(schedule, batch, &run->builds[build], i))
        return false;
      if (planned) schedule->work_done += work_of(&schedule->cases[i]);
    }
  return true;
}

/* Over the cases that have not failed; negative when there is none. */
static double widest_interval(const Schedule *schedule, const Batch *batch) {
  double widest = -1;
  for (size_t i = batch->first; i < batch->end; i++)
    for (size_t build = 0; build < schedule->run->build_count; build++) {
      const Tally *tally = tally_of(schedule, build, i);
      if (tally->worst <= STATUS_UNSAFE)
        widest = fmax(widest, analysis_half_width(tally->figures, tally->finished));
    }
  return widest;
}

/* Every case of the graph goes on until all are tight, so that they stay interleaved. The graph
 * gets an equal share of the budget, and passes on what it does not use. */
static bool tighten(Schedule *schedule, Batch *batch, unsigned rounds) {
  double precision = schedule->run->plan->options.precision, widest;
  uint64_t start = clock_now(), share = schedule->budget_ns / schedule->batches_left--;
  while ((widest = widest_interval(schedule, batch)) > precision && clock_now() - start < share)
    if (!run_round(schedule, batch, ++rounds)) return false;
  uint64_t spent = clock_now() - start;
  schedule->budget_ns -= MIN(schedule->budget_ns, spent);
  if (widest >= 0)
    schedule->run->observer->notice(
        "%s: %s after %u invocations; the widest interval is +/-%.2g%%",
        schedule->cases[batch->first].source->name,
        widest > precision ? "the time budget ended" : "the precision was reached", rounds,
        widest * 100);
  return true;
}

/* A resumed run finishes the round that it was in, even one that --precision had added. */
static unsigned rounds_due(const Schedule *schedule, const Batch *batch) {
  unsigned rounds = 0;
  for (size_t i = batch->first; i < batch->end; i++)
    for (size_t build = 0; build < schedule->run->build_count; build++)
      rounds =
          MAX(rounds, MAX(schedule->cases[i].invocations, tally_of(schedule, build, i)->finished));
  return rounds;
}

static bool run_batch(Schedule *schedule, size_t first, size_t end) {
  Batch batch = {first, end, .graph_file = -1};
  unsigned rounds = rounds_due(schedule, &batch);
  bool ran = true;
  for (unsigned round = 1; ran && round <= rounds; round++)
    ran = run_round(schedule, &batch, round);
  if (ran && schedule->run->plan->options.precision) ran = tighten(schedule, &batch, rounds);
  if (batch.graph_file >= 0) close(batch.graph_file);
  reference_free(&batch.reference);
  graph_free(&batch.graph);
  return ran;
}

bool schedule_run(Run *run, Error *error) {
  const CaseList *cases = &run->plan->cases;
  Schedule schedule = {run, cases->items, allocate(peer_count(), sizeof(Outcome), error),
                       .budget_ns = run->plan->options.budget_ns, .error = error};
  if (!schedule.readiness) return false;
  estimate_work(&schedule);
  bool ran = prepare_peers(&schedule);
  for (size_t first = 0, end; ran && first < cases->count; first = end) {
    end = first + plan_batch_size(run->plan, first);
    ran = run_batch(&schedule, first, end);
    Source *source = cases->items[first].source;
    if (end == cases->count || cases->items[end].source != source) source_release(source);
  }
  free(schedule.readiness);
  return ran;
}
