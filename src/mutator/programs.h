/* The table of programs that run beside the collector. */
#pragma once

#include "collect/program.h"

extern const MutatorProgram churn_program, rewire_program, read_program;
extern const ChoiceTable mutator_programs;

/* The loop with no barrier. */
size_t mutator_run_plain(Mutator *mutator, size_t steps);
