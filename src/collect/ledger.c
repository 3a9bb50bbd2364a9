/* Checking each cycle, and turning it into samples while the clocks are held. */
#include "collect/cycle.h"
#include "collect/record.h"
#include "collect/world.h"

static Counter goal_bytes = {"goal_bytes", "the pacer's goal for heap_bytes"};
static Counter footprint_bytes = {"footprint_bytes", "memory that the allocator has ever taken"};
static Counter marking_work = {"marking_work", "objects and slots that marking read"};
static Counter mutators_work = {"mutators_marking_work", "those that assists and slices read"};

Counter *const world_counters[] = {&goal_bytes, &footprint_bytes, &marking_work, &mutators_work,
                                   nullptr};

uint64_t world_markers_cpu_ns(const World *world) {
  if (!world->has_markers) return 0;
  return clock_read(world->driver_clock) + team_cpu_ns(world->collector->marking->team) -
         world->held_cpu_ns;
}

void ledger_open_cycle(World *world) {
  Ledger *ledger = &world->ledger;
  ledger->precleanings = 0;
  ledger->page_faults = pages_fault_count();
  ledger->cpu_ns = world_markers_cpu_ns(world);
  cycle_prepare(world->collector);
  ledger->start_ns = timeline_now(&world->timeline);
}

/* Adds the mutators' part to the result, and lets them start counting again. */
static MarkingHistory collect_assists(Collector *collector, MarkResult *result) {
  MarkingHistory history = {};
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    Mutator *mutator = &collector->mutators[i];
    if (mutator->guest.deque.overflowed)
      collector_fail(collector, &(Error){"out of memory for the gray set"});
    result->scanned_objects += mutator->guest.stats.scanned_objects;
    result->scratch_bytes += deque_trim(&mutator->guest.deque);
    result->threads_used += mutator->marking_work > 0;
    result->cpu_ns += mutator->marking_cpu_ns;
    history.mutators_work += mutator->marking_work;
    history.lent_ns += mutator->lent_ns / collector->mutator_count;
    mutator->marking_work = mutator->marking_cpu_ns = mutator->lent_ns = 0;
    agent_report(&mutator->agent);
  }
  return history;
}

static CycleSample measure(World *world, uint64_t end_ns) {
  Collector *collector = world->collector;
  const Ledger *ledger = &world->ledger;
  MarkResult result;
  Error error;
  if (!marking_end(collector->marking, &result, &error)) collector_fail(collector, &error);
  result.page_faults = pages_fault_count() - ledger->page_faults;
  result.cpu_ns = world_markers_cpu_ns(world) - ledger->cpu_ns;
  if (!world->has_markers) {
    /* The one worker is a mutator in a final pause. */
    result.cpu_ns = collector->marking->workers[0].stats.activity_ns[ACTIVITY_BUSY];
    result.threads_used = result.steals = 0;
  }
  MarkingHistory history = collect_assists(collector, &result);
  counter_add(&mutators_work, 0, history.mutators_work);
  if (end_ns != UNMEASURED) {
    history.elapsed_ns = end_ns - ledger->decided_ns;
    history.allocated_bytes =
        figure_read(&collector->pacer.taken_bytes) - ledger->decided_taken_bytes;
    pacer_learn(&collector->pacer, history);
  }

  CycleSample sample = cycle_sample(atomic_load(&world->cycle), &result);
  sample.start_ns = ledger->start_ns;
  sample.mark_ns = end_ns == UNMEASURED ? UNMEASURED : end_ns - ledger->start_ns;
  /* The workers' figures run on to this moment, which is after the clock was held. */
  uint64_t overrun_ns = result.mark_ns - MIN(result.mark_ns, sample.mark_ns);
  sample.termination_ns = world->has_markers
                              ? result.termination_ns - MIN(overrun_ns, result.termination_ns)
                              : UNMEASURED;
  sample.threads_used = MAX(sample.threads_used, 1);
  sample.build_ns = world->build_ns;
  sample.heap_bytes = figure_read(&collector->pacer.used_bytes);
  sample.sweep_ns = UNMEASURED;
  return sample;
}

static void check(World *world, CycleSample *sample) {
  Collector *collector = world->collector;
  Census *census = &world->ledger.census;
  uint64_t start_ns = clock_now();
  Error error;
  if (!census_take(census, collector, &error)) collector_fail(collector, &error);
  census_keep_lost(census, collector->heap);
  sample->check_ns = clock_now() - start_ns;

  CensusCounts counts = census->counts;
  sample->objects = counts.objects;
  sample->live_objects = counts.live_objects;
  sample->live_bytes = counts.live_bytes;
  sample->marked_objects = counts.marked_objects;
  sample->lost_objects = counts.lost_objects;
  sample->floating_objects = counts.floating_objects;
  /* With no mutator running, the marks must be exact under any barrier. */
  bool at_rest = sample->mark_ns == UNMEASURED;
  bool may_lose = !at_rest && collector->barrier->invariant == INVARIANT_NONE;
  if (counts.lost_objects) sample->status = may_lose ? STATUS_UNSAFE : STATUS_WRONG;
  if (counts.dangling || (at_rest && counts.floating_objects)) sample->status = STATUS_WRONG;
  if (sample->status == STATUS_WRONG) atomic_store(&world->wrong, true);
}

static void record_markers(World *world, uint64_t cycle) {
  Marking *marking = world->collector->marking;
  for (unsigned i = 0; i < marking->options.threads; i++) {
    Worker *worker = &marking->workers[i];
    for (Span *span = worker->spans; span && span < worker->spans + worker->stats.span_count;
         span++) {
      span->start_ns -= world->timeline.held_ns;
      span->end_ns -= world->timeline.held_ns;
    }
  }
  record_workers(world->recorder, marking, cycle);
}

static void record_all_counters(World *world, uint64_t cycle) {
  const Collector *collector = world->collector;
  const Invocation *invocation = world->invocation;
  counter_add(&goal_bytes, 0, collector->pacer.goal_bytes);
  counter_add(&marking_work, 0, figure_read(&collector->pacer.marking.done));
  for (const Space *space = collector->heap->spaces; space < collector->heap->spaces + SPACES;
       space++)
    counter_add(&footprint_bytes, 0, (uint64_t)(space->top - space->base));
  record_counters(world->recorder, world->mode, cycle);
  record_counters(world->recorder, &invocation->barrier->choice, cycle);
  record_counters(world->recorder, &invocation->program->choice, cycle);
  record_marking_counters(world->recorder, &invocation->mark, cycle);
}

void ledger_close_marking(World *world, uint64_t end_ns) {
  Ledger *ledger = &world->ledger;
  CycleSample sample = measure(world, end_ns);
  check(world, &sample);
  ledger_flush(world);
  if (world->has_markers && sample.cycle > 0) record_markers(world, sample.cycle);
  record_all_counters(world, sample.cycle);
  ledger->sample = sample;
  ledger->sample_waits = sample.cycle > 0 || sample.status == STATUS_WRONG;
  ledger->sweep_start_ns = end_ns;
  /* A heap that was marked wrongly may not survive its sweep. */
  if (sample.status == STATUS_WRONG) ledger_flush(world);
}

void ledger_close_sweep(World *world) {
  Ledger *ledger = &world->ledger;
  ledger->sample.sweep_ns = timeline_now(&world->timeline) - ledger->sweep_start_ns;
  ledger->sample.heap_bytes = figure_read(&world->collector->pacer.peak_bytes);
}

void ledger_flush(World *world) {
  Collector *collector = world->collector;
  Ledger *ledger = &world->ledger;
  Recorder *recorder = world->recorder;
  Error error;
  bool kept = pause_log_record(&ledger->pauses, recorder, &error);
  for (unsigned i = 0; i < collector->mutator_count; i++)
    kept &= pause_log_record(&collector->mutators[i].pauses, recorder, &error);
  if (!kept) collector_fail(collector, &error);
  if (ledger->sample_waits)
    recorder->record(recorder, &(Sample){SAMPLE_CYCLE, .cycle = ledger->sample});
  ledger->sample_waits = false;
}
