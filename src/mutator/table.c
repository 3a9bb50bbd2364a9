#include "mutator/programs.h"

static const MutatorProgram churn_program = {{"churn", "allocates and drops objects"}};

const ChoiceTable mutator_programs = {"mutator",
                                      (const Choice *const[]){&churn_program.choice, NULL}};
