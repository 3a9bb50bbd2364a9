/* What an invocation measures. Samples are plain bytes, so they can cross a pipe.
 * Times are nanoseconds; `start_ns` is on the invocation's clock, from an arbitrary origin. */
#pragma once

#include "base/common.h"

/* For a figure that was not measured: an empty cell, never a zero. */
constexpr uint64_t UNMEASURED = UINT64_MAX;

typedef enum {
  STATUS_OK,
  STATUS_UNSAFE, /* --barrier none lost objects, as it may */
  STATUS_UNAVAILABLE,
  STATUS_TIMEOUT,
  STATUS_CRASHED,
  STATUS_WRONG,
} Status;

/* A timed cycle, counted from 1. The warm-up is checked too, and recorded (as 0) only if wrong. */
typedef struct {
  uint64_t cycle;
  Status status;
  uint64_t objects, live_objects, live_bytes, marked_objects, lost_objects, floating_objects;
  uint64_t scanned_objects;    /* objects whose slots real marking read */
  uint64_t speculated_objects; /* objects read on a guess, live or not */
  uint64_t start_ns, mark_ns, cpu_ns, termination_ns;
  uint64_t build_ns, check_ns, sweep_ns;
  uint64_t threads_used, heap_bytes, scratch_bytes, page_faults, steals;
} CycleSample;

typedef enum {
  PAUSE_FULL,
  PAUSE_START,
  PAUSE_FINAL,
  PAUSE_HANDSHAKE,
  PAUSE_SLICE,
  PAUSE_ASSIST,
  PAUSE_STALL,
  PAUSE_KINDS,
} PauseKind;

typedef struct {
  uint64_t cycle;
  PauseKind kind;
  uint64_t mutator; /* the one that paused, or UNMEASURED when all did */
  uint64_t start_ns, duration_ns, to_safepoint_ns;
} PauseSample;

typedef struct {
  uint64_t cycle, worker, cpu;
  uint64_t scanned_objects, speculated_objects, steals_won, steals_failed, steals_remote;
  uint64_t busy_ns, stealing_ns, idle_ns;
  char gears[64]; /* such as "prefetch+scout"; empty for a marker without gears */
} WorkerSample;

typedef enum {
  PHASE_IDLE,       /* the barrier alone, with marking off */
  PHASE_MARKING,    /* the barrier alone, with marking on and the marker parked */
  PHASE_COLLECTING, /* end to end: fixed work beside the real collector */
} MutatorPhase;

typedef struct {
  uint64_t mutator;
  MutatorPhase phase;
  uint64_t loads, stores, allocations, slow_paths;
  uint64_t start_ns, wall_ns, cpu_ns;
  uint64_t baseline_ns;      /* barrier alone: wall_ns of the same operations under `none` */
  uint64_t collector_cpu_ns; /* end to end, on mutator 0: the collector's own threads */
} MutatorSample;

/* A stretch of one thread's timeline, for --trace. */
typedef struct {
  uint64_t cycle, thread, start_ns, duration_ns;
  char name[16];
} SpanSample;

typedef struct {
  uint64_t cycle, value;
  char name[48];
} CounterSample;

/* A row for machine.csv, such as a peer's version. */
typedef struct {
  char key[64], value[448];
} FactSample;

typedef enum {
  SAMPLE_CYCLE,
  SAMPLE_PAUSE,
  SAMPLE_WORKER,
  SAMPLE_MUTATOR,
  SAMPLE_SPAN,
  SAMPLE_COUNTER,
  SAMPLE_FACT,
} SampleKind;

typedef struct {
  SampleKind kind;
  union {
    CycleSample cycle;
    PauseSample pause;
    WorkerSample worker;
    MutatorSample mutator;
    SpanSample span;
    CounterSample counter;
    FactSample fact;
  };
} Sample;

/* Where samples go. Called by one thread at a time, and never inside a timed stretch. */
typedef struct Recorder {
  void (*record)(struct Recorder *recorder, const Sample *sample);
} Recorder;
