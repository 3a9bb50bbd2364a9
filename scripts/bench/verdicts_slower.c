/* Linked into a copy of the program, makes every stop-the-world marking take 15% longer: each
 * worker spins for that share of the time so far before it reports that marking is over. */
#include "mark/marking.h"
#include "platform/clock.h"

enum { SLOWDOWN_PERCENT = 15 };

/* The linker's --wrap chooses these symbols' names. */
bool real_marking_run(Marking *marking, MarkResult *result,
                      Error *error) __asm__("__real_marking_run");
bool slower_marking_run(Marking *marking, MarkResult *result,
                        Error *error) __asm__("__wrap_marking_run");

static const Marker *real_marker;

static void mark_slowly(Worker *worker) {
  real_marker->mark(worker);
  uint64_t now = clock_now();
  uint64_t until = now + (now - worker->marking->start_ns) * SLOWDOWN_PERCENT / 100;
  while (now < until) now = clock_now();
}

bool slower_marking_run(Marking *marking, MarkResult *result, Error *error) {
  real_marker = marking->options.marker;
  Marker slower = *real_marker;
  slower.mark = mark_slowly;
  marking->options.marker = &slower;
  bool marked = real_marking_run(marking, result, error);
  marking->options.marker = real_marker;
  return marked;
}
