#include "collect/tracer.h"

#include "mark/adaptive/prefetch.h"
#include "mark/markers/chase_lev.h"
#include "mark/markers/markers.h"

static size_t drain_deque(Worker *worker, size_t budget, const Barrier *barrier) {
  return barrier->drain ? barrier->drain(worker, budget)
                        : chase_lev_drain(worker, budget, (ScanPolicy){});
}

static size_t drain_prefetching(Worker *worker, size_t budget, const Barrier *barrier) {
  return prefetch_drain(worker, budget, barrier->before_scan);
}

static const Tracer tracers[] = {
    {&adaptive_marker, drain_prefetching, PREFETCH_STEAL_MOST},
    {&chase_lev_marker, drain_deque, 1, .reads_coloured_slots = true},
};

const Tracer *tracer_find(const Marker *marker, const Barrier *barrier, Error *error) {
  error_set(error, "marker %s needs a heap that stands still", marker->choice.name);
  for (const Tracer *tracer = tracers; tracer < tracers + COUNT_OF(tracers); tracer++) {
    if (tracer->marker != marker) continue;
    if (!barrier->read_slot || tracer->reads_coloured_slots) return tracer;
    error_set(error, "barrier %s colours references, which marker %s cannot mask and heal",
              barrier->choice.name, marker->choice.name);
  }
  const char *joint = "; use --marker ";
  for (size_t i = 0; i < COUNT_OF(tracers); i++) {
    if (barrier->read_slot && !tracers[i].reads_coloured_slots) continue;
    error_append(error, "%s%s", joint, tracers[i].marker->choice.name);
    joint = " or ";
  }
  return nullptr;
}
