/* A shared count of active workers. It never rises from zero, so zero means marking is over. */
#pragma once

#include "mark/marking.h"
#include "platform/wait.h"

typedef struct {
  alignas(CACHE_LINE) WaitWord workers;
} ActiveCount;

/* Makes the caller idle. Returns true if it was the last. */
bool active_leave(ActiveCount *active, const Marking *marking);

/* Polls, as an idle worker, until the count is zero (true), or until it sees work and has made
 * itself active again (false). */
bool active_watch(ActiveCount *active, Worker *worker);
