/* A heap, its mutators and its markers: what a cycle works on, with or without threads. */
#pragma once

#include "collect/invocation.h"
#include "collect/mutator.h"
#include "collect/pacer.h"
#include "collect/tracer.h"
#include "heap/build.h"
#include "heap/chunks.h"

/* One visit to every chunk, shared among whichever agents help. */
typedef struct {
  void (*visit)(Agent *agent, size_t chunk);
  Chunks chunks;
  alignas(CACHE_LINE) _Atomic size_t unclaimed, unfinished;
} Pass;

struct Collector {
  BuiltHeap built;
  Heap *heap;
  Marking *marking;
  const Barrier *barrier;
  const Tracer *tracer;
  uint8_t *table;        /* the barrier's */
  uintptr_t good_colour; /* 0 until references are coloured */
  Agent *markers;        /* one for each worker */
  Mutator *mutators;
  unsigned mutator_count;
  _Atomic bool failed;
  Error failure; /* to be read once the threads have been joined */
  Pass pass;
  Pacer pacer;
};

/* Builds the heap, with room to grow, and mutators that have no program yet. Worker i takes the
 * place of thread `first_thread` + i. */
Collector *collector_create(const Invocation *invocation, size_t growth_bytes,
                            unsigned first_thread, Error *error);
void collector_destroy(Collector *collector);

/* Notes, from any thread, why the run must end. The first cause is kept. */
void collector_fail(Collector *collector, const Error *cause);

/* Sets the good colour for markers and mutators, none of which may be running. */
void collector_set_colour(Collector *collector, uintptr_t good_colour);
/* If the barrier colours references, gives every one the good colour: once, before any cycle. */
void collector_colour_references(Collector *collector);

static inline Collector *collector_of(const Worker *worker) { return worker->marking->owner; }
