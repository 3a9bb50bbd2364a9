/* The parts of a cycle that visit the whole heap, in chunks that any agent may claim. */
#pragma once

#include "collect/collector.h"

typedef enum {
  PASS_CLEAR,  /* the marks and the barrier's table; no mutator may be allocating black */
  PASS_RESCAN, /* what the barrier's table has recorded */
  PASS_SWEEP,
} PassKind;

/* The last pass must be finished. */
void pass_open(Collector *collector, PassKind kind);
/* Visits at most this many chunks. False when none was left to claim. */
bool pass_help(Agent *agent, size_t most);
/* Has the marker threads visit all that are left. The caller acts as the first of them. */
void pass_run(Collector *collector);
/* Whether every visit has ended. If so, the caller sees what they did. */
bool pass_is_finished(const Collector *collector);
