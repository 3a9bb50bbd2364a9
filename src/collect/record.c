#include "collect/record.h"

#include <stdio.h>
#include <string.h>

#include "mark/steal/steal.h"
#include "mark/termination/termination.h"

CycleSample cycle_sample(uint64_t cycle, const MarkResult *result) {
  return (CycleSample){
      .cycle = cycle,
      .scanned_objects = result->scanned_objects,
      .speculated_objects = result->speculated_objects,
      .start_ns = result->start_ns,
      .mark_ns = result->mark_ns,
      .cpu_ns = result->cpu_ns,
      .termination_ns = result->termination_ns,
      .threads_used = result->threads_used,
      .scratch_bytes = result->scratch_bytes,
      .page_faults = result->page_faults,
      .steals = result->steals,
  };
}

static void record_timeline(Recorder *recorder, const Worker *worker, uint64_t cycle) {
  for (size_t i = 0; i < worker->stats.span_count; i++) {
    const Span *span = &worker->spans[i];
    Sample sample = {SAMPLE_SPAN,
                     .span = {cycle, worker->index, span->start_ns, span->end_ns - span->start_ns}};
    const char *activity = span->activity == ACTIVITY_BUSY ? "mark" : "steal";
    snprintf(sample.span.name, sizeof sample.span.name, "%s", span->gear ? span->gear : activity);
    recorder->record(recorder, &sample);
  }
}

static void record_worker(Recorder *recorder, const Worker *worker, uint64_t cycle) {
  const WorkerStats *stats = &worker->stats;
  Sample sample = {SAMPLE_WORKER,
                   .worker = {
                       .cycle = cycle,
                       .worker = worker->index,
                       .cpu = stats->cpu == NO_CPU ? UNMEASURED : (uint64_t)stats->cpu,
                       .scanned_objects = stats->scanned_objects,
                       .speculated_objects = stats->speculated_objects,
                       .steals_won = stats->steals_won,
                       .steals_failed = stats->steals_failed,
                       .steals_remote = worker->cpu == NO_CPU ? UNMEASURED : stats->steals_remote,
                       .busy_ns = stats->activity_ns[ACTIVITY_BUSY],
                       .stealing_ns = stats->activity_ns[ACTIVITY_STEALING],
                       .idle_ns = stats->activity_ns[ACTIVITY_IDLE],
                   }};
  char *gears = sample.worker.gears;
  for (size_t i = 0; i < COUNT_OF(stats->gears) && stats->gears[i]; i++)
    snprintf(gears + strlen(gears), sizeof sample.worker.gears - strlen(gears), "%s%s",
             i ? "+" : "", stats->gears[i]);
  recorder->record(recorder, &sample);
}

void record_workers(Recorder *recorder, const Marking *marking, uint64_t cycle) {
  for (unsigned i = 0; i < marking->options.threads; i++) {
    record_worker(recorder, &marking->workers[i], cycle);
    record_timeline(recorder, &marking->workers[i], cycle);
  }
}

void record_counters(Recorder *recorder, const Choice *choice, uint64_t cycle) {
  for (Counter *const *counter = choice->counters; counter && *counter; counter++) {
    Sample sample = {SAMPLE_COUNTER, .counter = {cycle, counter_take(*counter)}};
    snprintf(sample.counter.name, sizeof sample.counter.name, "%s", (*counter)->name);
    if (cycle > 0) recorder->record(recorder, &sample);
  }
}

void record_marking_counters(Recorder *recorder, const MarkOptions *options, uint64_t cycle) {
  unsigned uses = options->marker->uses;
  record_counters(recorder, &options->marker->choice, cycle);
  if (uses & USES_STEAL) record_counters(recorder, &options->steal->choice, cycle);
  if (uses & USES_TERMINATION) record_counters(recorder, &options->termination->choice, cycle);
}

void record_huge_pages(Recorder *recorder, const Heap *heap) {
  if (heap->options.pages != &huge_pages) return;
  uint64_t used = 0;
  for (SpaceKind space = 0; space < SPACES; space++)
    used += (uint64_t)(heap->spaces[space].top - heap->spaces[space].base);
  uint64_t huge = pages_huge_bytes(heap->spaces[0].base);
  Sample sample = {SAMPLE_FACT, .fact = {"huge_pages_obtained"}};
  /* In tenths, so that invocations that fared alike report the same fact. */
  snprintf(sample.fact.value, sizeof sample.fact.value, "%u%% of the heap",
           (unsigned)(10 * MIN(huge, used) / MAX(used, 1)) * 10);
  recorder->record(recorder, &sample);
}
