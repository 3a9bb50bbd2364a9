/* Getting every mutator to do something between two of its steps.
 *
 * A mutator polls wherever it runs or waits, so it always answers for itself. One thread asks at a
 * time; if that is a mutator, it passes itself as `self`. The asker and the mutators see all that
 * the other side wrote before the question or the answer. */
#pragma once

#include "collect/collector.h"

typedef void (*SafepointAction)(Mutator *mutator, void *context);

typedef enum {
  THEN_RUN,
  THEN_STAY,  /* stopped until the next question, which will come soon */
  THEN_SLEEP, /* the same, but it will not */
} Afterwards;

typedef struct {
  Collector *collector;
  SafepointAction action;
  void *context;
  Afterwards afterwards;
  alignas(CACHE_LINE) Signal unanswered;
} Safepoint;

/* Returns when every mutator has run the action, which may be nullptr. */
void safepoint_ask(Safepoint *safepoint, Mutator *self, SafepointAction action,
                   Afterwards afterwards);

/* Returns when the mutator may run on: at once, if it is not wanted. */
void safepoint_answer(Safepoint *safepoint, Mutator *mutator);
