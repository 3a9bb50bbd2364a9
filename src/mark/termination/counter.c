/* Every idle worker polls the shared count, and the others' deques. */
#include "mark/termination/counter.h"

#include "mark/termination/termination.h"

bool active_leave(ActiveCount *active, const Marking *marking) {
  bool last = atomic_fetch_sub(&active->workers, 1) == 1;
  if (last && marking->crowded) wake_all(&active->workers);
  return last;
}

bool active_watch(ActiveCount *active, Worker *worker) {
  Backoff backoff = {worker->marking->crowded};
  for (uint32_t count; (count = atomic_load(&active->workers)) > 0;) {
    if (!marking_has_work(worker->marking))
      backoff_wait(&backoff, &active->workers, count);
    else if (atomic_compare_exchange_strong(&active->workers, &count, count + 1))
      return false;
  }
  return true;
}

static void counter_reset(void *state, unsigned threads) {
  atomic_store(&((ActiveCount *)state)->workers, threads);
}

static bool counter_offer(void *state, Worker *worker) {
  return active_leave(state, worker->marking) || active_watch(state, worker);
}

const Termination counter_termination = {
    {"counter", "every idle worker polls a shared count of the active ones"},
    sizeof(ActiveCount),
    counter_reset,
    counter_offer,
};
