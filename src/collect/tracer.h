/* The markers that can run beside mutators: those with atomic marks and a loop that can stop. */
#pragma once

#include "collect/barrier.h"

typedef struct {
  const Marker *marker;
  /* As chase_lev_drain, with the barrier's side of the scan. */
  size_t (*drain)(Worker *worker, size_t budget, const Barrier *barrier);
  size_t steal_most;
  bool reads_coloured_slots;
} Tracer;

/* nullptr, with the reason, if this marker cannot run beside mutators that use this barrier. */
const Tracer *tracer_find(const Marker *marker, const Barrier *barrier, Error *error);
