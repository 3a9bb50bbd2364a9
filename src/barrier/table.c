#include "barrier/barriers.h"

static const Barrier satb_barrier = {{"satb", "log the overwritten target in a buffer (G1)"}};
static const Barrier none_barrier = {{"none", "the baseline, which may lose objects"}};

const ChoiceTable barriers = {
    "barrier", (const Choice *const[]){&satb_barrier.choice, &none_barrier.choice, NULL}};
