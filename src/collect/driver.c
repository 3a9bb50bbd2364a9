/* From stage to stage: handshakes and pauses. */
#include "collect/cycle.h"
#include "collect/pass.h"
#include "collect/world.h"

/* The first cycle with no allocation frees the floating garbage, and the second all the rest. */
enum { MOST_FRUITLESS_CYCLES = 3 };

static void answer_handshake(Mutator *mutator, void *context) {
  World *world = context;
  uint64_t start_ns = timeline_now(&world->timeline);
  if (mutator->marking)
    cycle_handshake(mutator);
  else
    cycle_stop_allocating_black(mutator);
  world_note_pause(world, mutator, PAUSE_HANDSHAKE, start_ns);
}

static void handshake(World *world, Mutator *self) {
  uint64_t start_ns = timeline_now(&world->timeline);
  size_t noted = self ? self->pauses.count : 0;
  safepoint_ask(&world->safepoint, self, answer_handshake, THEN_RUN);
  if (!self) return;
  /* A mutator that asks is paused until the last of the others has answered. */
  self->pauses.count = noted;
  world_note_pause(world, self, PAUSE_HANDSHAKE, start_ns);
}

static PauseSample stop_mutators(World *world, Mutator *self, PauseKind kind) {
  PauseSample pause = {atomic_load(&world->cycle), kind, UNMEASURED,
                       timeline_now(&world->timeline)};
  safepoint_ask(&world->safepoint, self, nullptr, THEN_STAY);
  pause.to_safepoint_ns = timeline_now(&world->timeline) - pause.start_ns;
  return pause;
}

static void note_resumption(Mutator *mutator, void *context) {
  mutator->resumed_ns = timeline_now(&((World *)context)->timeline);
}

/* The pause lasts until the last mutator runs again. */
static void resume_mutators(World *world, Mutator *self, PauseSample pause) {
  const Collector *collector = world->collector;
  safepoint_ask(&world->safepoint, self, note_resumption, THEN_RUN);
  for (unsigned i = 0; i < collector->mutator_count; i++)
    pause.duration_ns = MAX(pause.duration_ns, collector->mutators[i].resumed_ns - pause.start_ns);
  pause_log_add(&world->ledger.pauses, pause);
}

static void hold_cpu_clock(Mutator *mutator, void *) { mutator->held_cpu_ns -= clock_thread_cpu(); }

static void release_cpu_clock(Mutator *mutator, void *) {
  mutator->held_cpu_ns += clock_thread_cpu();
}

/* The clocks run again only when every mutator is awake, so waking them is no part of the pause. */
static void check_with_clocks_held(World *world, Mutator *self) {
  uint64_t end_ns = timeline_now(&world->timeline), cpu_ns = world_markers_cpu_ns(world);
  safepoint_ask(&world->safepoint, self, hold_cpu_clock, THEN_SLEEP);
  ledger_close_marking(world, end_ns);
  pass_open(world->collector, PASS_SWEEP);
  safepoint_ask(&world->safepoint, self, release_cpu_clock, THEN_STAY);
  world->held_cpu_ns += world_markers_cpu_ns(world) - cpu_ns;
  world->timeline.held_ns = clock_now() - end_ns;
}

static void start_pause(World *world, Mutator *self) {
  ledger_open_cycle(world);
  PauseSample pause = stop_mutators(world, self, PAUSE_START);
  cycle_start(world->collector);
  atomic_store(&world->stage, STAGE_MARKING);
  resume_mutators(world, self, pause);
}

/* A barrier may have fired since the last handshake. Unless this pause is meant to drain, marking
 * then goes on beside the mutators, and the pause is tried again. */
static void final_pause(World *world, Mutator *self) {
  Collector *collector = world->collector;
  PauseSample pause = stop_mutators(world, self, PAUSE_FINAL);
  cycle_remark(collector);
  if (collector->barrier->stacks == STACKS_AT_START_AND_END) cycle_mark(collector);
  if (!marking_has_work(collector->marking)) {
    cycle_end(collector);
    atomic_store(&world->stage, STAGE_SWEEPING);
    check_with_clocks_held(world, self);
  }
  resume_mutators(world, self, pause);
}

/* Only a hint while mutators run; the final pause decides. */
static bool seems_marked(World *world) {
  return atomic_load(&world->assisting) == 0 && !marking_has_work(world->collector->marking);
}

static bool advance_marking(World *world, Mutator *self) {
  if (!seems_marked(world)) return false;
  if (world->collector->barrier->rescan && world->ledger.precleanings < preclean_rounds.value) {
    world->ledger.precleanings++;
    atomic_store(&world->stage, STAGE_PRECLEANING);
    handshake(world, self); /* after which no mutator is scanning */
    pass_open(world->collector, PASS_RESCAN);
    return true;
  }
  handshake(world, self);
  if (seems_marked(world)) final_pause(world, self);
  return true;
}

static bool stint_is_done(World *world) {
  const Collector *collector = world->collector;
  if (atomic_load(&collector->failed) || atomic_load(&world->wrong)) return true;
  return atomic_load(&world->finished) == collector->mutator_count &&
         (!world->timed || atomic_load(&world->cycle) >= world->invocation->cycles);
}

bool world_needs_driver(World *world) {
  return atomic_load(&world->stage) == STAGE_IDLE &&
         (pacer_wants_cycle(&world->collector->pacer) || stint_is_done(world));
}

void world_call_driver(World *world) {
  atomic_fetch_add(&world->attention.word, 1);
  signal_notify(&world->attention);
}

static bool advance_idle(World *world, Mutator *self) {
  Pacer *pacer = &world->collector->pacer;
  if (atomic_load(&world->over) || !world_needs_driver(world)) return false;
  if (stint_is_done(world)) {
    atomic_store(&world->over, true);
    world_call_driver(world);
    return true;
  }
  if (world->timed) atomic_fetch_add(&world->cycle, 1);
  world->ledger.decided_ns = timeline_now(&world->timeline);
  world->ledger.decided_taken_bytes = figure_read(&pacer->taken_bytes);
  figure_write(&pacer->peak_bytes, figure_read(&pacer->used_bytes));
  handshake(world, self);
  pass_open(world->collector, PASS_CLEAR);
  atomic_store(&world->stage, STAGE_CLEARING);
  return true;
}

static void end_sweep(World *world) {
  const Pacer *pacer = &world->collector->pacer;
  Ledger *ledger = &world->ledger;
  ledger_close_sweep(world);
  bool fruitless =
      pacer_is_full(pacer) && figure_read(&pacer->taken_bytes) == ledger->decided_taken_bytes;
  ledger->fruitless_cycles = fruitless ? ledger->fruitless_cycles + 1 : 0;
  if (ledger->fruitless_cycles == MOST_FRUITLESS_CYCLES)
    collector_fail(world->collector,
                   &(Error){"the mutators keep more than the heap's goal; raise --heap-growth"});
  atomic_store(&world->stage, STAGE_IDLE);
}

bool world_advance(World *world, Mutator *self) {
  Stage stage = atomic_load(&world->stage);
  if (stage == STAGE_IDLE) return advance_idle(world, self);
  if (stage == STAGE_MARKING) return advance_marking(world, self);
  if (!pass_is_finished(world->collector)) return false;
  if (stage == STAGE_CLEARING) start_pause(world, self);
  if (stage == STAGE_PRECLEANING) atomic_store(&world->stage, STAGE_MARKING);
  if (stage == STAGE_SWEEPING) end_sweep(world);
  return true;
}

void world_drive(World *world) {
  Backoff backoff = {world->collector->marking->crowded};
  for (;;) {
    uint32_t calls = atomic_load(&world->attention.word);
    if (atomic_load(&world->over)) return;
    Stage stage = world->has_markers ? atomic_load(&world->stage) : STAGE_IDLE;
    if (stage == STAGE_MARKING)
      cycle_mark(world->collector);
    else if (stage != STAGE_IDLE)
      pass_run(world->collector);

    if (world->has_markers && world_advance(world, nullptr))
      backoff.turns = 0;
    else if (stage == STAGE_IDLE)
      signal_await(&world->attention, calls, false, 0);
    else /* a mutator holds the last of the work */
      backoff_wait(&backoff, &world->attention.word, calls);
  }
}

void world_collect_at_rest(World *world) {
  Collector *collector = world->collector;
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    cycle_stop_allocating_black(&collector->mutators[i]);
    agent_report(&collector->mutators[i].agent);
  }
  pass_open(collector, PASS_CLEAR);
  pass_run(collector);
  ledger_open_cycle(world);
  cycle_start(collector);
  cycle_remark(collector);
  cycle_mark(collector);
  cycle_end(collector);
  ledger_close_marking(world, UNMEASURED);
  pass_open(collector, PASS_SWEEP);
  pass_run(collector);
  ledger_flush(world);
}
