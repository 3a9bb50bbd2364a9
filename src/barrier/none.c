/* No barrier: the baseline for every overhead, and a way to see objects get lost. */
#include "barrier/barriers.h"
#include "collect/mutator.h"
#include "mutator/programs.h"

const Barrier none_barrier = {
    {"none", "the baseline, which may lose objects"},
    {plain_load, plain_store, plain_store, plain_allocate},
    mutator_run_plain,
    INVARIANT_NONE,
    STACKS_AT_START,
};
