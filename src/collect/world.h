/* A Collector with real threads.
 *
 * A cycle goes through the stages below. The work of a stage is done by the marker threads, if
 * there are any, and by mutators that the pacer tells to help (assist.c). One thread at a time, the
 * driver, moves from stage to stage and runs the pauses (driver.c): the first marker thread, or
 * without one, whichever mutator comes by. It checks and records each cycle in the final pause
 * (ledger.c). */
#pragma once

#include "collect/census.h"
#include "collect/safepoint.h"

typedef enum {
  STAGE_IDLE,
  STAGE_CLEARING,    /* after a handshake; ends with the start pause */
  STAGE_MARKING,     /* ends with handshakes and the final pause */
  STAGE_PRECLEANING, /* after a handshake; goes back to marking */
  STAGE_SWEEPING,
} Stage;

/* The driver's notes. */
typedef struct {
  Census census;
  PauseLog pauses;    /* of all mutators at once */
  CycleSample sample; /* waits for its sweep to end, and then for a moment to be recorded */
  bool sample_waits;
  uint64_t decided_ns, decided_taken_bytes; /* when the pacer asked for this cycle */
  uint64_t start_ns, sweep_start_ns, cpu_ns, page_faults;
  unsigned precleanings, fruitless_cycles;
} Ledger;

typedef struct {
  const Invocation *invocation;
  Recorder *recorder;
  const Choice *mode;
  Collector *collector;
  bool has_markers;
  clockid_t driver_clock; /* the CPU clock of the first marker thread */
  uint64_t build_ns, budget_ns;

  /* A stint is a fixed number of steps by every mutator: first the warm-up, then the timed one. */
  uint64_t steps;
  bool timed;
  uint64_t held_cpu_ns, stint_cpu_ns; /* of the marker threads */

  Timeline timeline;
  Safepoint safepoint;
  Ledger ledger;

  /* These are sequentially consistent, and none is touched often. */
  alignas(CACHE_LINE) _Atomic Stage stage;
  _Atomic uint64_t cycle;    /* 0 throughout the warm-up */
  _Atomic unsigned finished; /* mutators that have taken their steps */
  _Atomic bool wrong, over;  /* a check has failed; no more questions will be asked */
  alignas(CACHE_LINE) _Atomic unsigned assisting; /* mutators that may hold gray objects */
  _Atomic bool driving;                           /* a mutator is the driver */
  Signal attention; /* counts up when the idle first marker thread should look again */
} World;

/* driver.c */

/* Whether there is something for the driver to do in the idle stage. */
bool world_needs_driver(World *world);
void world_call_driver(World *world);
/* Moves on if the stage's work is done, and says whether it did. `self` is nullptr unless the
 * driver is a mutator. */
bool world_advance(World *world, Mutator *self);
/* The life of the first marker thread during a stint. */
void world_drive(World *world);
/* A whole cycle, checked but not timed, between stints. */
void world_collect_at_rest(World *world);

/* assist.c */

/* The life of a mutator's thread during a stint. */
void world_mutate(World *world, Mutator *mutator);
/* Notes a pause of one mutator that ends now. */
void world_note_pause(World *world, Mutator *mutator, PauseKind kind, uint64_t start_ns);

/* ledger.c */

extern Counter *const world_counters[];

/* CPU time of the marker threads so far, less what they used during checks. */
uint64_t world_markers_cpu_ns(const World *world);
/* Just before the start pause. */
void ledger_open_cycle(World *world);
/* Checks and records the marking that ended at `end_ns`. No mutator may be running. */
void ledger_close_marking(World *world, uint64_t end_ns);
void ledger_close_sweep(World *world);
/* Records all that is waiting. No mutator may be running. */
void ledger_flush(World *world);
