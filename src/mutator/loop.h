/* The mutator loop, which every barrier instantiates for every program. */
#pragma once

#include "mutator/churn.h"
#include "mutator/programs.h"
#include "mutator/rewire.h"

/* For the function that holds an instance: all start alike in the instruction cache. */
#define LOOP_INSTANCE __attribute__((aligned(64)))

/* A MutatorLoop. Pass a constant Access. A program with a new Behaviour adds a line here. */
ALWAYS_INLINE size_t mutator_loop(Mutator *mutator, size_t steps, Access access) {
  if (mutator->program == &rewire_program)
    return take_steps(mutator, steps, access, rewire_behaviour);
  return take_steps(mutator, steps, access, churn_behaviour);
}
