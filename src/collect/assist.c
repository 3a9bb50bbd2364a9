/* A mutator's thread: it runs its program, and at safepoints answers, helps or waits. */
#include "collect/cycle.h"
#include "collect/pass.h"
#include "collect/world.h"

enum {
  /* A slice looks at the clock after a number of objects and slots that takes a sixth of the budget
   * if every object is a cache miss, and that still keeps a prefetch queue full. */
  BUDGET_NS_PER_UNIT = 500,
  LEAST_GRAIN = 8,
  MOST_GRAIN = 1024,
  /* Clearing a chunk takes this much less time than sweeping or rescanning one may. */
  CLEARED_AT_ONCE = 64,
  /* A generous cost for moving one gray object back to the pool. */
  RETURN_NS_PER_GRAY = 4,
  /* Between looks at the heap by a stalled mutator that cannot help: the kernel's timer slack. */
  NAP_NS = 50000,
  /* Between looks at whether the run is over, once the timed steps have been taken. */
  EXTRA_STEPS = 1024,
};

void world_note_pause(World *world, Mutator *mutator, PauseKind kind, uint64_t start_ns) {
  uint64_t duration_ns = timeline_now(&world->timeline) - start_ns;
  pause_log_add(&mutator->pauses, (PauseSample){atomic_load(&world->cycle), kind, mutator->index,
                                                start_ns, duration_ns, UNMEASURED});
}

static Schedule *schedule_of(World *world, Stage stage) {
  Pacer *pacer = &world->collector->pacer;
  return stage == STAGE_MARKING ? &pacer->marking : &pacer->chunks;
}

static bool work_once(World *world, Mutator *mutator, Stage stage) {
  if (stage != STAGE_MARKING)
    return pass_help(&mutator->agent, stage == STAGE_CLEARING ? CLEARED_AT_ONCE : 1);
  Worker *guest = &mutator->guest;
  if (deque_size(&guest->deque) == 0 && !guest_take_work(guest)) return false;
  size_t grain = MIN(MAX(world->budget_ns / BUDGET_NS_PER_UNIT, LEAST_GRAIN), MOST_GRAIN);
  mutator->marking_work += cycle_drain(guest, grain);
  return true;
}

/* Stops while there is still time for two more of its longest pieces, with a tenth to spare. */
static bool work_within_budget(World *world, Mutator *mutator, Stage stage, bool stalled) {
  const Pacer *pacer = &world->collector->pacer;
  uint64_t now = clock_now(), deadline = now + world->budget_ns / 10 * 9, longest = 0;
  bool worked = false;
  while (work_once(world, mutator, stage)) {
    worked = true;
    uint64_t before = now;
    now = clock_now();
    longest = MAX(longest, now - before);
    uint64_t reserve = 2 * longest + RETURN_NS_PER_GRAY * deque_size(&mutator->guest.deque);
    if (now + reserve >= deadline || mutator_is_wanted(mutator)) break;
    if (stalled ? !pacer_is_full(pacer) : pacer_is_ahead(pacer, schedule_of(world, stage))) break;
  }
  return worked;
}

/* Does some of the stage's work, and says whether it found any. The stage may be out of date, but
 * no other work can begin before this mutator has answered a handshake. */
static bool help(World *world, Mutator *mutator, Stage stage, bool stalled) {
  if (stage == STAGE_IDLE) return false;
  if (stage != STAGE_MARKING) return work_within_budget(world, mutator, stage, stalled);
  agent_publish(&mutator->agent);
  if (!marking_has_work(world->collector->marking)) return false;
  uint64_t cpu_ns = clock_thread_cpu();
  atomic_fetch_add(&world->assisting, 1);
  bool worked = work_within_budget(world, mutator, stage, stalled);
  guest_return_work(&mutator->guest);
  atomic_fetch_sub(&world->assisting, 1);
  mutator->marking_cpu_ns += clock_thread_cpu() - cpu_ns;
  return worked;
}

/* Sees that the cycle moves on: by waking the driver, or by being it. */
static bool prompt_driver(World *world, Mutator *mutator) {
  if (world->has_markers) {
    if (world_needs_driver(world)) world_call_driver(world);
    return false;
  }
  if (atomic_exchange(&world->driving, true)) return false;
  bool advanced = world_advance(world, mutator);
  atomic_store(&world->driving, false);
  return advanced;
}

/* One turn of a mutator that may not run its program. */
static void wait_usefully(World *world, Mutator *mutator, bool stalled) {
  safepoint_answer(&world->safepoint, mutator);
  bool helped = help(world, mutator, atomic_load(&world->stage), stalled);
  if (!prompt_driver(world, mutator) && !helped) signal_await(&mutator->request, 0, false, NAP_NS);
}

/* Time lent during a sweep tells the pacer nothing about marking. */
static void lend(World *world, Mutator *mutator, uint64_t start_ns) {
  if (atomic_load(&world->stage) != STAGE_SWEEPING)
    mutator->lent_ns += timeline_now(&world->timeline) - start_ns;
}

static void stall(World *world, Mutator *mutator) {
  uint64_t start_ns = timeline_now(&world->timeline);
  while (pacer_is_full(&world->collector->pacer) && !atomic_load(&world->over)) {
    uint64_t turn_ns = timeline_now(&world->timeline);
    wait_usefully(world, mutator, true);
    lend(world, mutator, turn_ns);
  }
  world_note_pause(world, mutator, PAUSE_STALL, start_ns);
}

static void visit_pacer(World *world, Mutator *mutator) {
  const Pacer *pacer = &world->collector->pacer;
  agent_report(&mutator->agent);
  mutator->credit_bytes = (int64_t)pacer->quantum_bytes;
  Stage stage = atomic_load(&world->stage);
  if (pacer_is_full(pacer)) {
    stall(world, mutator);
  } else if (stage != STAGE_IDLE && pacer_is_behind(pacer, schedule_of(world, stage))) {
    uint64_t start_ns = timeline_now(&world->timeline);
    if (help(world, mutator, stage, false)) {
      world_note_pause(world, mutator, world->has_markers ? PAUSE_ASSIST : PAUSE_SLICE, start_ns);
      lend(world, mutator, start_ns);
    }
  }
  prompt_driver(world, mutator);
}

static bool may_run(World *world) {
  return !atomic_load(&world->over) && !atomic_load(&world->collector->failed);
}

static void take_steps(World *world, Mutator *mutator, uint64_t steps) {
  while (steps > 0 && may_run(world)) {
    steps -= world->collector->barrier->run(mutator, steps);
    safepoint_answer(&world->safepoint, mutator);
    if (mutator->credit_bytes < 0) visit_pacer(world, mutator);
  }
}

static void take_measured_steps(World *world, Mutator *mutator) {
  mutator->operations = (Operations){};
  uint64_t cpu_ns = clock_thread_cpu() - mutator->held_cpu_ns;
  uint64_t start_ns = timeline_now(&world->timeline);
  take_steps(world, mutator, world->steps);
  mutator->work = mutator_sample(mutator->index, PHASE_COLLECTING, mutator->operations);
  mutator->work.start_ns = start_ns;
  mutator->work.wall_ns = timeline_now(&world->timeline) - start_ns;
  mutator->work.cpu_ns = clock_thread_cpu() - mutator->held_cpu_ns - cpu_ns;
}

/* After its timed steps a mutator runs on, so that the others, and the last cycle, meet the same
 * conditions to their end. */
void world_mutate(World *world, Mutator *mutator) {
  mutator->credit_bytes = (int64_t)world->collector->pacer.quantum_bytes;
  take_measured_steps(world, mutator);
  if (atomic_fetch_add(&world->finished, 1) + 1 == world->collector->mutator_count)
    world->stint_cpu_ns = world_markers_cpu_ns(world) - world->stint_cpu_ns;
  while (!atomic_load(&world->over)) {
    if (world->timed && may_run(world))
      take_steps(world, mutator, EXTRA_STEPS);
    else
      wait_usefully(world, mutator, false);
  }
}
