/* Stealing: how a worker that has run dry finds more. */
#pragma once

#include "mark/marking.h"

struct StealPolicy {
  Choice choice;
  /* The victim for this attempt, counted from 0 since the thief last had work. Never the thief;
   * called only when there is another worker. */
  Worker *(*choose)(Worker *thief, unsigned attempt);
};

extern const StealPolicy best_of_two_steal, random_steal, nearest_steal;

Worker *random_victim(Worker *thief);

/* Moves work from the pool, or else from a victim, to the thief's own deque: at most `most`
 * entries, and at most half of the victim's. False when a fair number of attempts found none. */
bool steal_work(Worker *thief, size_t most);

/* Steals until that succeeds (true), or until the termination protocol ends the marking. */
bool steal_or_terminate(Worker *thief, size_t most);
