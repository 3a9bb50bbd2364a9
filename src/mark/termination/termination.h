/* Termination: agreeing that no gray object is left.
 *
 * A worker is active or idle. Only an active worker holds work, privately or in its deque, and a
 * thief becomes active before it steals. So once all are idle at the same moment, marking is over.
 * Work that mutators put in the pool after that is for their handshake to find. */
#pragma once

#include "mark/marking.h"

struct Termination {
  Choice choice;
  size_t state_bytes;
  /* Makes every worker active. */
  void (*reset)(void *state, unsigned threads);
  /* Called by an active worker that holds no work; it is idle while it waits here. Returns true
   * when all are idle, or false, with the worker active again, when there may be work to steal. */
  bool (*offer)(void *state, Worker *worker);
};

extern const Termination spin_master_termination, counter_termination, token_termination;

static inline void termination_reset(Marking *marking) {
  marking->options.termination->reset(marking->termination_state, marking->options.threads);
}

static inline bool termination_offer(Worker *worker) {
  Marking *marking = worker->marking;
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
  return marking->options.termination->offer(marking->termination_state, worker);
}
