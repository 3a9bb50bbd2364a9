#include "collect/pacer.h"

/* As shares of the headroom. */
constexpr double AIM_BELOW_GOAL = 1.0 / 32; /* to allocate in until the sweep frees something */
constexpr double LIMIT_ABOVE_GOAL = 1.0 / 16;
constexpr double LEAST_RUNWAY = 1.0 / 50;
/* What is allocated during marking survives it, so at a half the cycles would overlap. */
constexpr double MOST_RUNWAY = 0.4;
constexpr double SWEEP_DISTANCE = 1.0 / 4;
constexpr double HURRIED_DISTANCE = 1.0 / 100;

/* Cycles differ by about this much, and an early start is cheaper than an assist. */
constexpr double MARGIN = 1.15;
/* As shares of a schedule: the start that marker threads get, since they must first wake, and the
 * lead that a helping mutator builds up, so that it does not pause at every visit. */
constexpr double HEAD_START = 0.1;
constexpr double LEAD = 1.0 / 16;

enum { VISITS_PER_HEADROOM = 256, LEAST_QUANTUM = 128, MOST_QUANTUM = 32 << 10 };

static double share(const Pacer *pacer, double fraction) {
  return fraction * (double)pacer->headroom_bytes;
}

static double aim_bytes(const Pacer *pacer) {
  return (double)pacer->goal_bytes - share(pacer, AIM_BELOW_GOAL);
}

static void set_runway(Pacer *pacer, double bytes) {
  pacer->runway_bytes = MIN(MAX(bytes, share(pacer, LEAST_RUNWAY)), share(pacer, MOST_RUNWAY));
  figure_write(&pacer->trigger_bytes, (uint64_t)(aim_bytes(pacer) - pacer->runway_bytes));
}

void pacer_set_goal(Pacer *pacer, uint64_t headroom_bytes, unsigned mutators, bool has_markers) {
  pacer->headroom_bytes = headroom_bytes;
  pacer->goal_bytes = figure_read(&pacer->used_bytes) + headroom_bytes;
  pacer->limit_bytes = pacer->goal_bytes + (uint64_t)share(pacer, LIMIT_ABOVE_GOAL);
  pacer->quantum_bytes =
      MIN(MAX(headroom_bytes / VISITS_PER_HEADROOM / mutators, LEAST_QUANTUM), MOST_QUANTUM);
  pacer->has_markers = has_markers;
  pacer->expected_work = figure_read(&pacer->marking.done);
  set_runway(pacer, share(pacer, MOST_RUNWAY));
}

void pacer_count(Pacer *pacer, uint64_t taken_bytes, uint64_t returned_bytes) {
  if (taken_bytes == 0 && returned_bytes == 0) return;
  atomic_fetch_add_explicit(&pacer->taken_bytes, taken_bytes, memory_order_relaxed);
  uint64_t change = taken_bytes - returned_bytes;
  uint64_t used =
      atomic_fetch_add_explicit(&pacer->used_bytes, change, memory_order_relaxed) + change;
  for (uint64_t peak = figure_read(&pacer->peak_bytes); peak < used;)
    if (atomic_compare_exchange_weak_explicit(&pacer->peak_bytes, &peak, used, memory_order_relaxed,
                                              memory_order_relaxed))
      break;
}

static void plan(const Pacer *pacer, Schedule *schedule, double work, double distance_bytes) {
  figure_write(&schedule->origin_bytes, figure_read(&pacer->taken_bytes));
  figure_write(&schedule->distance_bytes, (uint64_t)MAX(distance_bytes, 1));
  figure_write(&schedule->work, (uint64_t)work + 1);
  figure_write(&schedule->done, 0);
}

void pacer_plan_marking(Pacer *pacer) {
  double left = aim_bytes(pacer) - (double)figure_read(&pacer->used_bytes);
  /* Slices do only what the schedule asks, so it must allow for a cycle with more work. */
  double work = (double)pacer->expected_work * (pacer->has_markers ? 1 : MARGIN);
  plan(pacer, &pacer->marking, work, MAX(left, share(pacer, LEAST_RUNWAY)));
}

void pacer_plan_chunks(Pacer *pacer, size_t chunks, bool is_sweep) {
  plan(pacer, &pacer->chunks, (double)chunks,
       share(pacer, is_sweep ? SWEEP_DISTANCE : HURRIED_DISTANCE));
}

/* How far the work is ahead of the allocation, as a share of the schedule. */
static double lead(const Pacer *pacer, const Schedule *schedule) {
  if (figure_read(&pacer->used_bytes) >= pacer->goal_bytes) return -1;
  double allocated =
      (double)figure_read(&pacer->taken_bytes) - (double)figure_read(&schedule->origin_bytes);
  double due = allocated / (double)figure_read(&schedule->distance_bytes);
  if (pacer->has_markers) due = (due - HEAD_START) / (1 - HEAD_START);
  return (double)figure_read(&schedule->done) / (double)figure_read(&schedule->work) - due;
}

bool pacer_is_behind(const Pacer *pacer, const Schedule *schedule) {
  return lead(pacer, schedule) < 0;
}

bool pacer_is_ahead(const Pacer *pacer, const Schedule *schedule) {
  return lead(pacer, schedule) >= LEAD;
}

void pacer_learn(Pacer *pacer, MarkingHistory history) {
  pacer->expected_work = figure_read(&pacer->marking.done);
  double work = (double)pacer->expected_work, elapsed = (double)history.elapsed_ns;
  double rate = (double)history.allocated_bytes / MAX(elapsed - (double)history.lent_ns, 1);
  /* How long the markers would have taken alone; without any, mutators keep half of their time. */
  double running_ns = pacer->has_markers
                          ? elapsed * work / MAX(work - (double)history.mutators_work, 1)
                          : (double)history.lent_ns;
  double needed = MARGIN * rate * running_ns;
  set_runway(pacer, MAX(needed, (needed + pacer->runway_bytes) / 2));
}
