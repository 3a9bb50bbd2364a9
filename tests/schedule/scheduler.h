/* Runs threaded code on one real thread, in an interleaving that follows from a seed alone.
 *
 * The code must have been compiled with hooks.h. Its threads become coroutines, its time advances
 * with each atomic, and its memory is sequentially consistent. */
#pragma once

#include "base/common.h"
#include "base/error.h"

typedef struct {
  uint64_t steps, switches;
  uint64_t fingerprint; /* a hash of which thread ran from which step */
} Interleaving;

/* Fails if all threads wait for ever, if they take more than `most_steps` atomics, or if one
 * outlives `start`. What they had allocated is then abandoned. */
bool schedule_run(uint64_t seed, uint64_t most_steps, void *(*start)(void *), void *argument,
                  Interleaving *interleaving, Error *error);
