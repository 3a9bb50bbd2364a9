/* The table of programs that run beside the collector. */
#pragma once

#include "base/choice.h"

typedef struct MutatorProgram {
  Choice choice;
} MutatorProgram;

extern const ChoiceTable mutator_programs;
