#include "stress/trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "barrier/barriers.h"
#include "collect/settings.h"
#include "mark/markers/markers.h"
#include "mark/termination/termination.h"
#include "mutator/programs.h"
#include "support/marked_heap.h"
#include "support/shrunk_adaptive.h"
#include "support/test.h"

static const void *draw_row(Random *random, const ChoiceTable *table) {
  size_t count = 0;
  while (table->rows[count]) count++;
  return table->rows[random_below(random, count)];
}

/* From 1 to `most`; each doubling is about as likely as the next. */
static uint32_t draw_size(Random *random, uint32_t most) {
  uint32_t bound = most >> random_below(random, 32 - __builtin_clz(MAX(most / 2, 1)));
  return 1 + random_below(random, bound);
}

static MarkOptions draw_mark_options(Random *random, const Mode *mode, unsigned most_threads) {
  MarkOptions options = test_mark_options(markers.rows[0]->name, 1);
  /* With all its gears, `adaptive` has the most to go wrong. */
  options.marker =
      mode->has_mutators || random_below(random, 4) ? draw_row(random, &markers) : &adaptive_marker;
  unsigned uses = options.marker->uses;
  if (uses & USES_THREADS && mode->has_marker_threads)
    options.threads = draw_size(random, most_threads);
  if (uses & USES_TERMINATION) options.termination = draw_row(random, &terminations);
  if (uses & USES_STEAL) options.steal = draw_row(random, &steal_policies);
  if (uses & USES_PREFETCH) options.prefetch = draw_size(random, MAX_PREFETCH + 1) - 1;
  options.trace = random_below(random, 16) == 0;
  return options;
}

/* Small buffers, budgets and heaps, so that there are many flushes, assists and stalls. */
static void draw_mutators(Random *random, Invocation *invocation, unsigned most) {
  invocation->barrier = draw_row(random, &barriers);
  invocation->program = draw_row(random, &mutator_programs);
  invocation->mutators = draw_size(random, most);
  overhead_blocks.value = 0;
  barrier_buffer.value = draw_size(random, 256);
  preclean_rounds.value = (double)random_below(random, 3);
  pause_budget.value = 0.001 * draw_size(random, 512);
  heap_growth.value = 0.25;
  /* A cycle lasts until the headroom has been allocated, however many steps that takes. */
  allocation_rate.value = draw_size(random, 4) / (2 * invocation->program->allocations);
}

Trial trial_draw(uint64_t seed, TrialLimits limits) {
  Random random = {random_mix(seed)};
  Error error;
  Trial trial = {.graph = random_graph(seed, draw_size(&random, limits.objects))};
  assert_succeeds(reference_compute(&trial.graph, &trial.reference, &error), &error);
  /* Threads sleep when they outnumber the CPUs, and otherwise spin. */
  trial.topology =
      topology_synthetic(random_below(&random, 2) ? "core:2 pu:1" : "pack:2 core:2 pu:1", &error);
  assert_succeeds(trial.topology, &error);

  Invocation *invocation = &trial.invocation;
  const Mode *mode = trial.mode = random_below(&random, limits.mode_odds) + 1 == limits.mode_odds
                                      ? draw_row(&random, &modes)
                                      : &stw_mode;
  *invocation = (Invocation){.topology = trial.topology, .cycles = limits.cycles, .seed = seed};
  invocation->numa = draw_row(&random, &numa_policies);
  invocation->heap = (HeapOptions){draw_row(&random, &allocators), &small_pages};
  /* The marker changes more often, so that a barrier which few markers suit gets its share. */
  unsigned attempts = 0;
  do {
    if (mode->has_mutators && attempts++ % 16 == 0)
      draw_mutators(&random, invocation, limits.mutators);
    invocation->mark = draw_mark_options(&random, mode, limits.threads);
  } while (mode->accepts && !mode->accepts(invocation, &error));
  /* Its own thresholds would keep a small graph in the first gear. */
  if (!mode->has_mutators && invocation->mark.marker == &adaptive_marker &&
      random_below(&random, 8))
    invocation->mark.marker = shrunk_adaptive(seed);
  return trial;
}

void trial_free(Trial *trial) {
  topology_free(trial->topology);
  reference_free(&trial->reference);
  graph_free(&trial->graph);
}

/* A protocol that ends too early can leave the marks right, since a worker finishes what it holds.
 * It shows as a worker that has scanned something, and makes its next offer after the end. */
static struct {
  const Termination *protocol;
  _Atomic bool ended, too_early;
  uint64_t scanned[MAX_THREADS];
} watch;

static void watched_reset(void *state, unsigned threads) {
  atomic_store(&watch.ended, false);
  memset(watch.scanned, 0, threads * sizeof *watch.scanned);
  watch.protocol->reset(state, threads);
}

/* Relaxed, so that watching adds no ordering that could hide a race. */
static bool watched_offer(void *state, Worker *worker) {
  if (watch.scanned[worker->index] != worker->stats.scanned_objects &&
      atomic_load_explicit(&watch.ended, memory_order_relaxed))
    atomic_store(&watch.too_early, true);
  watch.scanned[worker->index] = worker->stats.scanned_objects;
  if (!watch.protocol->offer(state, worker)) return false;
  atomic_store_explicit(&watch.ended, true, memory_order_relaxed);
  return true;
}

typedef struct {
  Recorder recorder;
  uint64_t right_cycles;
  CycleSample wrong; /* its status is ok until there is one */
} Judge;

static void judge_sample(Recorder *recorder, const Sample *sample) {
  Judge *judge = (Judge *)recorder;
  if (sample->kind != SAMPLE_CYCLE) return;
  if (sample->cycle.status == STATUS_OK || sample->cycle.status == STATUS_UNSAFE)
    judge->right_cycles++;
  else
    judge->wrong = sample->cycle;
}

bool trial_run(Trial *trial, Error *error) {
  Invocation invocation = trial->invocation;
  invocation.graph = &trial->graph;
  invocation.reference = &trial->reference;
  watch.protocol = invocation.mark.termination;
  atomic_store(&watch.too_early, false);
  Termination watched = {watch.protocol->choice, watch.protocol->state_bytes, watched_reset,
                         watched_offer};
  if (!trial->mode->has_mutators) invocation.mark.termination = &watched;

  Judge judge = {{judge_sample}};
  if (!trial->mode->run(&invocation, &judge.recorder, error)) return false;
  trial->cycles = judge.right_cycles;
  if (judge.wrong.status != STATUS_OK)
    return error_set(error,
                     "wrong marks in cycle %" PRIu64 ": %" PRIu64 " lost, %" PRIu64 " floating",
                     judge.wrong.cycle, judge.wrong.lost_objects, judge.wrong.floating_objects);
  if (atomic_load(&watch.too_early))
    return error_set(error, "marking ended while a worker was busy");
  return trial->cycles > 0 || error_set(error, "no cycle was checked");
}

static const char *name_of(const void *row) { return row ? ((const Choice *)row)->name : "-"; }

const char *trial_describe(const Trial *trial) {
  static char text[256];
  const Invocation *invocation = &trial->invocation;
  const MarkOptions *mark = &invocation->mark;
  snprintf(text, sizeof text,
           "seed %" PRIu64
           ": %u objects, %s, %s, %s on %u threads, %s, %s, prefetch %u, "
           "%u mutators, %s, %s",
           invocation->seed, trial->graph.objects, name_of(invocation->heap.allocator),
           name_of(trial->mode), name_of(mark->marker), mark->threads, name_of(mark->termination),
           name_of(mark->steal), mark->prefetch, invocation->mutators, name_of(invocation->program),
           name_of(invocation->barrier));
  return text;
}
