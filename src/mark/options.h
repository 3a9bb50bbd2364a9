/* The choices that decide how a heap is marked. */
#pragma once

#include "heap/heap.h"
#include "platform/topology.h"

typedef struct Termination Termination; /* starts with a Choice */
typedef struct StealPolicy StealPolicy; /* starts with a Choice */
typedef struct Marking Marking;
typedef struct Worker Worker;

/* The axes that apply to a marker. */
enum { USES_THREADS = 1, USES_TERMINATION = 2, USES_STEAL = 4, USES_PREFETCH = 8 };

typedef struct {
  Choice choice;
  unsigned uses;
  /* Run by every worker; returns once no gray object is left anywhere. */
  void (*mark)(Worker *worker);
  /* Optional: reserve and release marking->state, outside the timing. They may not read objects. */
  bool (*create)(Marking *marking, Error *error);
  void (*destroy)(Marking *marking);
  /* Only worker 0 runs `mark`, and it calls on the team as it sees fit. */
  bool leads;
  /* Optional: the most threads that it can use on this heap, if that stands still. */
  unsigned (*most_threads)(const Heap *heap);
} Marker;

extern const ChoiceTable markers, terminations, steal_policies;

enum { DEFAULT_PREFETCH = 32, MAX_PREFETCH = 255 };

/* A choice that does not apply to the marker still holds its table's default. */
typedef struct {
  const Marker *marker;
  unsigned threads;
  const Termination *termination;
  const StealPolicy *steal;
  unsigned prefetch;
  const Pinning *pinning;
  bool trace; /* record each worker's timeline */
} MarkOptions;
