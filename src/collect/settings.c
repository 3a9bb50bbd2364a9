#include "collect/settings.h"

Parameter heap_growth = {"heap-growth", "the heap's goal, as growth over its live size", 1, 0.01,
                         100};
Parameter pause_budget = {"pause-budget", "the longest slice or assist, in milliseconds", 0.5,
                          0.001, 1000};
Parameter parked_fraction = {"parked-fraction",
                             "the share of objects that are marked while a barrier alone is timed",
                             0.5, 0, 1};
Parameter overhead_blocks = {
    "overhead-blocks",
    "blocks in which a barrier alone is timed against none; 0 leaves that out",
    64,
    0,
    1e6,
    true};
Parameter block_steps = {
    "block-steps", "a mutator's steps in each block that times a barrier alone", 20000, 100, 1e7,
    true};

Parameter barrier_buffer = {
    "barrier-buffer", "entries in a mutator's barrier buffer", 256, 1, MAX_BUFFER_ENTRIES, true};
Parameter preclean_rounds = {
    "preclean-rounds", "passes over the dirty cards before the final pause", 2, 0, 100, true};

Parameter store_rate = {"store-rate", "stores, as a multiple of the mutator's own rate", 1, 0, 100};
Parameter allocation_rate = {"allocation-rate",
                             "allocations, as a multiple of the mutator's own rate", 1, 0.01, 100};

Parameter *const buffer_parameters[] = {&barrier_buffer, nullptr};
Parameter *const program_parameters[] = {&store_rate, &allocation_rate, nullptr};
