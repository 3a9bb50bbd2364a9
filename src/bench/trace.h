/* trace.json: timelines in Chrome's trace event format, which Perfetto opens. An invocation is a
 * process that starts at time zero, and each worker, mutator and the collector is a thread. */
#pragma once

#include "bench/case.h"
#include "bench/outcome.h"

/* Opens the array of events. */
void trace_put_start(FILE *stream);

/* `process` is distinct for each invocation in the file. */
bool trace_put_invocation(FILE *stream, size_t process, const Case *item, unsigned number,
                          const Outcome *outcome, Error *error);
