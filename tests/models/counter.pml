/* src/mark/termination/counter.c. */
#include "active_count.inc"

inline reset() { active_workers = THREADS }

inline offer() {
  active_leave();
  if
  :: over
  :: else -> active_watch()
  fi
}

#include "workers.inc"
