#pragma once

#include "mark/options.h"

/* `adaptive` with seeded, tiny thresholds and a seeded choice among the supported kernels.
 * It holds for the next marking_create. */
const Marker *shrunk_adaptive(uint64_t seed);
