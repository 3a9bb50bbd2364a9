#include "mutator/loop.h"

LOOP_INSTANCE size_t mutator_run_plain(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps,
                      (Access){plain_load, plain_store, plain_store, plain_allocate});
}

static size_t run_through(Mutator *mutator, size_t steps, const Access *access) {
  return mutator_loop(mutator, steps, *access);
}

const MutatorProgram churn_program = {
    {"churn", "allocates and drops objects at a steady live size", program_parameters},
    .stores = 1.0 / 4,
    .allocations = 1.0 / 2,
    churn_prepare,
    mutator_run_plain,
    run_through,
};

const MutatorProgram rewire_program = {
    {"rewire", "moves references from object to object", program_parameters},
    .stores = 1.0 / 2,
    .allocations = 1.0 / 4,
    rewire_prepare,
    mutator_run_plain,
    run_through,
};

/* `churn`, with just enough allocation to keep the cycles coming. */
const MutatorProgram read_program = {
    {"read", "mostly traverses", program_parameters},
    .stores = 1.0 / 64,
    .allocations = 1.0 / 32,
    churn_prepare,
    mutator_run_plain,
    run_through,
};

const ChoiceTable mutator_programs = {"mutator", (const Choice *const[]){
                                                     &churn_program.choice,
                                                     &rewire_program.choice,
                                                     &read_program.choice,
                                                     nullptr,
                                                 }};
