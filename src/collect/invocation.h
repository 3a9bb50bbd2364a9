/* One invocation of one case: build a Heap from the Graph, then mark, check and record cycles. */
#pragma once

#include "collect/sample.h"
#include "graph/reference.h"
#include "heap/options.h"
#include "mark/options.h"

struct Barrier;
struct MutatorProgram;

typedef struct {
  const Graph *graph;
  const Reference *reference;
  const Topology *topology;
  const NumaPolicy *numa;
  HeapOptions heap;
  MarkOptions mark;
  unsigned cycles; /* timed ones, after one warm-up */
  uint64_t seed;   /* for mutators: the same for the nth invocation of every case */

  /* Only for a mode that has mutators. */
  const struct Barrier *barrier;
  const struct MutatorProgram *program;
  unsigned mutators;
} Invocation;

typedef struct {
  Choice choice;
  bool has_mutators;       /* the barrier, mutator and mutators axes apply */
  bool has_marker_threads; /* the threads axis applies */
  unsigned default_cycles;
  /* Refuses a combination that makes no sense, with the reason. Reads no graph. May be nullptr. */
  bool (*accepts)(const Invocation *invocation, Error *error);
  /* An upper estimate of the memory that `run` takes, for objects of this number and total size. */
  double (*memory_needed)(const Invocation *invocation, double objects, double object_bytes);
  /* Wrong marks are a sample's status, not an error. Pins the calling thread. */
  bool (*run)(const Invocation *invocation, Recorder *recorder, Error *error);
} Mode;

extern const Mode stw_mode, incremental_mode, concurrent_mode;
extern const ChoiceTable modes;
