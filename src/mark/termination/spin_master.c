/* One idle worker, the master, watches the deques while the others sleep (after Hassanein, 2016).
 * A master that sees work goes to steal it and wakes one sleeper to succeed it, so workers come
 * back one after another for as long as there is work for them. */
#include "mark/termination/counter.h"
#include "mark/termination/termination.h"

/* No master, a master, or a master for whose place others may be asleep. */
enum { VACANT, HELD, AWAITED, OVER };

typedef struct {
  ActiveCount active;
  alignas(CACHE_LINE) WaitWord master;
} SpinMaster;

static void spin_master_reset(void *state, unsigned threads) {
  SpinMaster *protocol = state;
  atomic_store(&protocol->active.workers, threads);
  atomic_store(&protocol->master, VACANT);
}

/* Sleeps until this worker is the master (true) or marking is over (false). */
static bool become_master(SpinMaster *protocol) {
  for (uint32_t held = HELD;;) {
    uint32_t seen = atomic_load(&protocol->master);
    if (seen == OVER) return false;
    if (!atomic_compare_exchange_strong(&protocol->master, &seen, seen == VACANT ? held : AWAITED))
      continue;
    if (seen == VACANT) return true;
    wait_while(&protocol->master, AWAITED, 0);
    held = AWAITED; /* others may still be asleep, and the duty to wake one is now this worker's */
  }
}

static bool spin_master_offer(void *state, Worker *worker) {
  SpinMaster *protocol = state;
  if (active_leave(&protocol->active, worker->marking)) {
    atomic_store(&protocol->master, OVER);
    wake_all(&protocol->master);
    return true;
  }
  if (!become_master(protocol) || active_watch(&protocol->active, worker)) return true;
  /* This worker is active, so nobody can have written OVER. */
  if (atomic_exchange(&protocol->master, VACANT) == AWAITED) wake(&protocol->master, 1);
  return false;
}

const Termination spin_master_termination = {
    {"spin-master", "one idle worker watches for work while the others sleep"},
    sizeof(SpinMaster),
    spin_master_reset,
    spin_master_offer,
};
