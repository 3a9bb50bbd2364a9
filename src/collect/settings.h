/* The numbers that users can set for marking beside mutators. */
#pragma once

#include "base/choice.h"

extern Parameter heap_growth, pause_budget, parked_fraction, overhead_blocks, block_steps;
extern Parameter barrier_buffer, preclean_rounds;
extern Parameter store_rate, allocation_rate;

/* For the rows of barriers that have a buffer, and of programs. */
extern Parameter *const buffer_parameters[], *const program_parameters[];

enum { MAX_BUFFER_ENTRIES = 4096 };
