#include "mark/markers/chase_lev.h"

#include "mark/markers/markers.h"
#include "mark/steal/steal.h"

static void chase_lev_mark(Worker *worker) {
  if (worker->index == 0) worker_shade_roots(worker);
  do {
    worker_turn_to(worker, ACTIVITY_BUSY, nullptr);
    chase_lev_drain(worker, SIZE_MAX, (ScanPolicy){});
  } while (steal_or_terminate(worker, 1));
}

const Marker chase_lev_marker = {
    {"chase-lev", "a work-stealing deque for each thread"},
    USES_THREADS | USES_TERMINATION | USES_STEAL | USES_PREFETCH,
    chase_lev_mark,
};
