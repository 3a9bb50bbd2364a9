/* The pacer decides when a cycle starts, and when a mutator must help or wait.
 *
 * The goal is fixed for a run, so that every barrier works in the same heap. A cycle starts early
 * enough to end just under it, judging by the allocation rate and marking time of those before.
 * Every access is relaxed: the figures steer, and nothing is published through them. */
#pragma once

#include <stdatomic.h>

#include "base/common.h"

/* Work that must be done while so many bytes are allocated. */
typedef struct {
  _Atomic uint64_t origin_bytes, distance_bytes, work;
  alignas(CACHE_LINE) _Atomic uint64_t done;
} Schedule;

typedef struct {
  uint64_t headroom_bytes, goal_bytes;
  uint64_t limit_bytes;   /* mutators stall here */
  uint64_t quantum_bytes; /* what a mutator allocates between visits */
  bool has_markers;       /* if not, all work is the mutators' */
  double runway_bytes;    /* what mutators allocate during marking, smoothed */
  uint64_t expected_work;
  _Atomic uint64_t trigger_bytes;
  alignas(CACHE_LINE) _Atomic uint64_t taken_bytes, used_bytes, peak_bytes;
  Schedule marking, chunks;
} Pacer;

/* Sets the goal above what is used now. */
void pacer_set_goal(Pacer *pacer, uint64_t headroom_bytes, unsigned mutators, bool has_markers);
void pacer_count(Pacer *pacer, uint64_t taken_bytes, uint64_t returned_bytes);

static inline uint64_t figure_read(const _Atomic uint64_t *figure) {
  return atomic_load_explicit(figure, memory_order_relaxed);
}
static inline void figure_write(_Atomic uint64_t *figure, uint64_t value) {
  atomic_store_explicit(figure, value, memory_order_relaxed);
}
static inline void schedule_credit(Schedule *schedule, uint64_t work) {
  atomic_fetch_add_explicit(&schedule->done, work, memory_order_relaxed);
}

static inline bool pacer_wants_cycle(const Pacer *pacer) {
  return figure_read(&pacer->used_bytes) >= figure_read(&pacer->trigger_bytes);
}
static inline bool pacer_is_full(const Pacer *pacer) {
  return figure_read(&pacer->used_bytes) >= pacer->limit_bytes;
}

void pacer_plan_marking(Pacer *pacer);
/* A sweep is spread out; other passes over the chunks hold marking up, and are hurried. */
void pacer_plan_chunks(Pacer *pacer, size_t chunks, bool is_sweep);

/* Whether a mutator should start helping, and whether one that has started may stop. */
bool pacer_is_behind(const Pacer *pacer, const Schedule *schedule);
bool pacer_is_ahead(const Pacer *pacer, const Schedule *schedule);

/* From the decision to collect until the end of marking. */
typedef struct {
  uint64_t allocated_bytes, elapsed_ns;
  uint64_t lent_ns;       /* of that, what the average mutator spent helping or waiting */
  uint64_t mutators_work; /* their part of the marking */
} MarkingHistory;

/* Sets the next trigger. */
void pacer_learn(Pacer *pacer, MarkingHistory history);
