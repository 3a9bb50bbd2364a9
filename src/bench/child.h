/* Runs work in a child process, one at a time, so that a crash or a hang costs only that work.
 * The child leads its own process group, which ends with it, at the timeout, or with this process,
 * however that dies. */
#pragma once

#include "bench/outcome.h"

/* Returns ok, unavailable or crashed; the error explains the last two. */
typedef Status ChildWork(void *context, Recorder *recorder, Error *error);

/* The descriptor on which a child answers. */
enum { CHILD_CHANNEL = 3 };

/* These fail only when no child could be run. Free the outcome either way. */
bool child_fork(ChildWork *work, void *context, uint64_t timeout_ns, Outcome *outcome,
                Error *error);
/* The program must call child_serve. */
bool child_execute(const char *program, char *const *arguments, uint64_t timeout_ns,
                   Outcome *outcome, Error *error);

/* The child's side: does the work and sends its outcome. */
bool child_serve(ChildWork *work, void *context);

/* Kills the running child's group, if any, and waits for it. Safe in a signal handler. */
void child_stop(void);
