/* The cost of a barrier alone: the same operations with it and without it.
 *
 * A block of the program's steps is rehearsed to learn which slots it touches. It is then undone
 * and run again under the barrier and under `none`, in alternating order, from the same heap, the
 * same marks and the same state of the caches. */
#pragma once

#include "collect/collector.h"

/* Records a sample for PHASE_IDLE and one for PHASE_MARKING. Runs the first mutator on the calling
 * thread, before references are coloured. Leaves garbage and stray marks, and all else as it
 * was. */
bool overhead_measure(Collector *collector, Recorder *recorder, Error *error);

/* How much it allocates, and how much other memory it takes. */
double overhead_heap_bytes(const MutatorProgram *program);
double overhead_other_bytes(const MutatorProgram *program);
