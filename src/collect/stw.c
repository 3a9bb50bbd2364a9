/* Stop-the-world marking. Every cycle sees the same heap, so the sweep comes after the last. */
#include "collect/record.h"
#include "heap/build.h"
#include "platform/clock.h"

typedef struct {
  const Invocation *invocation;
  Recorder *recorder;
  BuiltHeap built;
  Marking *marking;
  uint64_t build_ns;
} Run;

static void check_marks(const Run *run, CycleSample *sample) {
  const Invocation *invocation = run->invocation;
  uint64_t start = clock_now();
  MarkCheck check = heap_check_marks(&run->built, invocation->graph, invocation->reference);
  sample->check_ns = clock_now() - start;
  sample->status = check.lost || check.floating ? STATUS_WRONG : STATUS_OK;
  sample->objects = invocation->graph->objects;
  sample->live_objects = invocation->reference->live_objects;
  sample->live_bytes = invocation->reference->live_bytes;
  sample->marked_objects = check.marked;
  sample->lost_objects = check.lost;
  sample->floating_objects = check.floating;
}

static void sweep(Run *run, CycleSample *sample) {
  Heap *heap = run->built.heap;
  uint64_t start = clock_now();
  heap_sweep(&run->built.cache);
  sample->sweep_ns = clock_now() - start;
  if (heap_count_bits(heap, heap->starts) != sample->live_objects) sample->status = STATUS_WRONG;
}

/* Cycle 0 is the warm-up. */
static bool run_cycle(Run *run, unsigned cycle, Status *status, Error *error) {
  MarkResult result;
  heap_clear_marks(run->built.heap);
  if (!marking_run(run->marking, &result, error)) return false;

  CycleSample sample = cycle_sample(cycle, &result);
  sample.heap_bytes = run->built.cache.allocated_bytes;
  sample.build_ns = run->build_ns;
  sample.sweep_ns = UNMEASURED;
  check_marks(run, &sample);
  if (cycle == run->invocation->cycles && sample.status == STATUS_OK) sweep(run, &sample);
  *status = sample.status;

  Recorder *recorder = run->recorder;
  record_marking_counters(recorder, &run->invocation->mark, cycle);
  if (cycle > 0) {
    record_workers(recorder, run->marking, cycle);
    PauseSample pause = {cycle,           PAUSE_FULL,     UNMEASURED,
                         result.start_ns, result.mark_ns, UNMEASURED};
    recorder->record(recorder, &(Sample){SAMPLE_PAUSE, .pause = pause});
  }
  if (cycle > 0 || sample.status != STATUS_OK)
    recorder->record(recorder, &(Sample){SAMPLE_CYCLE, .cycle = sample});
  return true;
}

static bool stw_run(const Invocation *invocation, Recorder *recorder, Error *error) {
  const Topology *topology = invocation->topology;
  if (!topology_pin(topology, topology_place(topology, invocation->mark.pinning, 0), error) ||
      !topology_place_memory(topology, invocation->numa, error))
    return false;
  Run run = {invocation, recorder};
  uint64_t start = clock_now();
  if (!heap_build(invocation->graph, &invocation->heap, 0, &run.built, error)) return false;
  run.build_ns = clock_now() - start;
  record_huge_pages(recorder, run.built.heap);

  MarkOptions options = invocation->mark;
  if (options.marker->most_threads)
    options.threads = MIN(options.threads, options.marker->most_threads(run.built.heap));
  run.marking = marking_create(run.built.heap, topology, &options, 0, error);
  bool ran = run.marking != nullptr;
  Status status = STATUS_OK;
  for (unsigned cycle = 0; ran && status == STATUS_OK && cycle <= invocation->cycles; cycle++)
    ran = run_cycle(&run, cycle, &status, error);
  marking_destroy(run.marking);
  built_heap_free(&run.built);
  return ran;
}

static double stw_memory_needed(const Invocation *invocation, double objects, double object_bytes) {
  /* At worst every object is gray at once. */
  return heap_build_memory(objects, object_bytes) + objects * sizeof(Gray) +
         (double)invocation->mark.threads * HUGE_PAGE_BYTES;
}

const Mode stw_mode = {
    {"stw", "stop the world: the heap stands still while it is marked"},
    .has_marker_threads = true,
    .default_cycles = 5,
    .memory_needed = stw_memory_needed,
    .run = stw_run,
};
