/* A cycle on a small heap, one step at a time and with no threads, for explaining and testing.
 * The steps are the real ones: the barrier's Access, chase-lev's scan, and those of cycle.h.
 *
 * A cycle is stepper_start, then any mix of scans, handshakes, precleanings and the mutators' own
 * steps, then stepper_remark, scans until none is left, stepper_end and stepper_sweep.
 * Objects are named by their index in the Graph, or GRAPH_NULL. An object with no slots turns black
 * without ever being gray. */
#pragma once

#include "collect/census.h"

typedef struct Stepper Stepper;

typedef enum { SHADE_ABSENT /* unborn or freed */, SHADE_WHITE, SHADE_GRAY, SHADE_BLACK } Shade;

typedef struct {
  const Graph *graph; /* its roots are global roots, which never change */
  const Barrier *barrier;
  unsigned mutators;
  unsigned locals; /* slots on each mutator's stack, at most STACK_SLOTS; null at first */
  uint32_t unborn; /* the graph's last so many objects exist only once they are allocated */
  /* 0 means 1. stepper_scan uses none but the first. A caller may instead drive them itself, with
   * steal_work and cycle_drain; what is in their deques is not part of a saved state. */
  unsigned workers;
} StepperOptions;

/* Refuses an object with more than RANGE_MIN_SLOTS slots, which one step would not scan. */
Stepper *stepper_create(const StepperOptions *options, Error *error);
void stepper_destroy(Stepper *stepper);

/* A mutator's steps. It is the caller's business that the mutator can reach what it names: by a
 * stepper_load, without which a load barrier does not see the reference. */
uint32_t stepper_load(Stepper *stepper, unsigned mutator, uint32_t source, uint32_t slot);
void stepper_store(Stepper *stepper, unsigned mutator, uint32_t source, uint32_t slot,
                   uint32_t value);
void stepper_initialise(Stepper *stepper, unsigned mutator, uint32_t source, uint32_t slot,
                        uint32_t value);
void stepper_allocate(Stepper *stepper, unsigned mutator, uint32_t unborn);
void stepper_set_local(Stepper *stepper, unsigned mutator, unsigned local, uint32_t value);

/* The collector's steps. */
void stepper_start(Stepper *stepper);
/* Scans the oldest gray object and returns it, or GRAPH_NULL if there is none. */
uint32_t stepper_scan(Stepper *stepper);
void stepper_handshake(Stepper *stepper, unsigned mutator);
void stepper_preclean(Stepper *stepper);
/* The final pause begins: mutators take no step until stepper_end. */
void stepper_remark(Stepper *stepper);
void stepper_end(Stepper *stepper);
/* Frees the white objects, lost ones too. */
void stepper_sweep(Stepper *stepper);

/* Looking changes nothing. */
Shade stepper_shade(const Stepper *stepper, uint32_t object);
/* The gray objects from the oldest, and then GRAPH_NULL. */
uint32_t stepper_gray(const Stepper *stepper, size_t position);
/* The same for those in a worker's deque. */
uint32_t stepper_deque(const Stepper *stepper, unsigned worker, size_t position);
uint32_t stepper_peek(const Stepper *stepper, uint32_t source, uint32_t slot);
uint32_t stepper_local(const Stepper *stepper, unsigned mutator, unsigned local);
/* Whether a mutator's barrier has logged the object and not yet shaded it. */
bool stepper_is_logged(const Stepper *stepper, uint32_t object);
/* Whether the slot's card is dirty. */
bool stepper_is_dirty(const Stepper *stepper, uint32_t source, uint32_t slot);
/* For the rest, such as Mutator.stack_scanned and the count of slow paths. */
const Collector *stepper_collector(const Stepper *stepper);

/* Traces the heap as the check of a real cycle does. stepper_reached answers for the last trace. */
bool stepper_census(Stepper *stepper, CensusCounts *counts, Error *error);
bool stepper_reached(const Stepper *stepper, uint32_t object);

/* The whole state as bytes, for going back to it on the same stepper. States that are alike have
 * equal bytes. A sweep cannot be undone. */
size_t stepper_state_bytes(const Stepper *stepper);
void stepper_save(const Stepper *stepper, void *state);
void stepper_restore(Stepper *stepper, const void *state);
