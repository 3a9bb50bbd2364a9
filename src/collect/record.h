/* Turns what marking measured into samples. */
#pragma once

#include "collect/invocation.h"
#include "mark/marking.h"

/* A cycle's sample with marking's own figures filled in. */
CycleSample cycle_sample(uint64_t cycle, const MarkResult *result);

/* A sample for each worker, and its timeline when tracing. */
void record_workers(Recorder *recorder, const Marking *marking, uint64_t cycle);

/* A sample for each counter of the choice, which starts again from zero. Cycle 0 only resets. */
void record_counters(Recorder *recorder, const Choice *choice, uint64_t cycle);
/* The same for the marker and whichever other choices of marking apply to it. */
void record_marking_counters(Recorder *recorder, const MarkOptions *options, uint64_t cycle);

/* What share of the heap is really on huge pages, if they were asked for. */
void record_huge_pages(Recorder *recorder, const Heap *heap);
