/* The steps of marking beside mutators, free of any means to stop or pace them. The driver takes
 * these steps with real threads, and the stepper one at a time with none. */
#pragma once

#include "collect/collector.h"

/* Before the marks are cleared, by each mutator or for it: new objects are white again. */
void cycle_stop_allocating_black(Mutator *mutator);
/* After the marks are cleared: makes the workers ready. Mutators may be running. */
void cycle_prepare(Collector *collector);

/* The start pause: turns the barriers on and shades the roots. */
void cycle_start(Collector *collector);

/* Scans from the worker's deque as chase_lev_drain does, and credits the work to the pacer. */
size_t cycle_drain(Worker *worker, size_t budget);
/* Has the marker threads mark until they find no more. The caller acts as the first of them. */
void cycle_mark(Collector *collector);

/* A handshake, by the mutator or for it: gives the markers all that it was holding back. */
void cycle_handshake(Mutator *mutator);

/* The final pause, up to its drain: takes all that the mutators and the barrier still know of. */
void cycle_remark(Collector *collector);
/* The end of the final pause, with no gray object left: turns the barriers off. */
void cycle_end(Collector *collector);
