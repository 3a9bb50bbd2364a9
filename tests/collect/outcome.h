/* Runs one invocation beside mutators, and sums up its samples. */
#pragma once

#include <string.h>

#include "barrier/barriers.h"
#include "collect/invocation.h"
#include "collect/settings.h"
#include "graph/workload.h"
#include "heap/allocator.h"
#include "mark/markers/markers.h"
#include "mutator/programs.h"
#include "support/test.h"

/* What is left out is a default. */
typedef struct {
  const char *workload;
  const Mode *mode;
  const Barrier *barrier;
  const MutatorProgram *program;
  const Marker *marker;
  const Allocator *allocator;
  unsigned mutators, markers, termination, cycles;
  uint64_t seed;
} Setup;

typedef struct {
  Recorder recorder;
  Status worst;
  uint64_t cycles, lost, floating, check_ns;
  uint64_t least_live, most_live, most_heap_bytes, goal_bytes, footprint_bytes;
  uint64_t pauses[PAUSE_KINDS], shortest_final_ns;
  MutatorSample phases[PHASE_COLLECTING + 1]; /* of the first mutator */
} Outcome;

static inline void outcome_add_cycle(Outcome *outcome, const CycleSample *cycle) {
  outcome->worst = MAX(outcome->worst, cycle->status);
  outcome->lost += cycle->lost_objects;
  outcome->floating += cycle->floating_objects;
  outcome->check_ns += cycle->check_ns;
  outcome->least_live = MIN(outcome->least_live, cycle->live_objects);
  outcome->most_live = MAX(outcome->most_live, cycle->live_objects);
  outcome->most_heap_bytes = MAX(outcome->most_heap_bytes, cycle->heap_bytes);
  bool adds_up =
      cycle->marked_objects + cycle->lost_objects == cycle->live_objects + cycle->floating_objects;
  if (!adds_up || cycle->cycle != ++outcome->cycles) outcome->worst = STATUS_WRONG;
}

static inline void outcome_add(Recorder *recorder, const Sample *sample) {
  Outcome *outcome = (Outcome *)recorder;
  if (sample->kind == SAMPLE_CYCLE) outcome_add_cycle(outcome, &sample->cycle);
  if (sample->kind == SAMPLE_MUTATOR && sample->mutator.mutator == 0)
    outcome->phases[sample->mutator.phase] = sample->mutator;
  if (sample->kind == SAMPLE_PAUSE) {
    PauseKind kind = sample->pause.kind;
    outcome->pauses[kind]++;
    if (kind == PAUSE_FINAL)
      outcome->shortest_final_ns = MIN(outcome->shortest_final_ns, sample->pause.duration_ns);
  }
  if (sample->kind != SAMPLE_COUNTER) return;
  if (strcmp(sample->counter.name, "goal_bytes") == 0) outcome->goal_bytes = sample->counter.value;
  if (strcmp(sample->counter.name, "footprint_bytes") == 0)
    outcome->footprint_bytes = sample->counter.value;
}

static inline bool try_setup(Setup setup, Outcome *outcome, Error *error) {
  Graph graph;
  const char *workload = setup.workload ? setup.workload : "random:objects=2k,degree=2";
  assert_succeeds(workload_load(workload, &(WorkloadOptions){}, &graph, error), error);
  Topology *topology = topology_load(error);
  assert_succeeds(topology, error);
  Invocation invocation = {
      &graph,
      .topology = topology,
      .numa = choice_find(&numa_policies, "local", error),
      .heap = {setup.allocator ? setup.allocator : &jemalloc_allocator, &small_pages},
      .mark = {setup.marker ? setup.marker : &chase_lev_marker, MAX(setup.markers, 1),
               (const Termination *)terminations.rows[setup.termination],
               (const StealPolicy *)steal_policies.rows[0], DEFAULT_PREFETCH,
               choice_find(&pinnings, "none", error)},
      .cycles = setup.cycles ? setup.cycles : 5,
      .seed = setup.seed,
      .barrier = setup.barrier ? setup.barrier : &satb_barrier,
      .program = setup.program ? setup.program : &rewire_program,
      .mutators = MAX(setup.mutators, 1),
  };
  *outcome = (Outcome){{outcome_add}, .least_live = UINT64_MAX, .shortest_final_ns = UINT64_MAX};
  const Mode *mode = setup.mode ? setup.mode : &incremental_mode;
  bool ran = mode->run(&invocation, &outcome->recorder, error);
  topology_free(topology);
  graph_free(&graph);
  return ran;
}

static inline Outcome run_setup(Setup setup) {
  Outcome outcome;
  Error error;
  assert_succeeds(try_setup(setup, &outcome, &error), &error);
  return outcome;
}
