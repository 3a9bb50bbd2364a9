/* What an invocation brought, and how that crosses the pipe from its process.
 *
 * The pipe carries `name=value` texts, each ended by a zero byte: `sample=KIND` and then that
 * sample's fields, and at last `end=STATUS` and `detail=MESSAGE`. Unknown kinds and fields are
 * skipped and missing ones are unmeasured, so --against works between releases. */
#pragma once

#include "bench/text.h"
#include "collect/sample.h"
#include "platform/host.h"

typedef struct {
  Status status; /* how the process ended: ok, unavailable, timeout or crashed */
  Error detail;  /* why, unless it is ok */
  HostTime host; /* from the start of the process to its end */
  Sample *samples;
  size_t count, capacity;
} Outcome;

void outcome_free(Outcome *outcome);

/* Drops the samples and sets the status. The caller says why in `detail`. */
void outcome_fail(Outcome *outcome, Status status);

/* The worst of the process's status and its cycles'. */
Status outcome_worst_status(const Outcome *outcome);

/* Why that status is a failure. */
const char *outcome_explain(const Outcome *outcome);

/* What --precision narrows down: the mutators' time if there are any, else the mark time. */
bool outcome_figure(const Outcome *outcome, double *figure, Error *error);

/* Holds the samples back until the end, so that the reader never wakes beside a measurement. */
typedef struct {
  Recorder recorder;
  Text text;
} OutcomeSender;

bool outcome_sender_open(OutcomeSender *sender, Error *error);
/* Also frees the sender. */
bool outcome_send(OutcomeSender *sender, Status status, const char *detail, int descriptor);

/* `bytes` is followed by a zero, and is overwritten. `*complete` says that the end was there. */
bool outcome_parse(char *bytes, size_t length, Outcome *outcome, bool *complete, Error *error);
