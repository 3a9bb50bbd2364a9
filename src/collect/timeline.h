/* The invocation's clock, which stands still during checks, and the pauses noted on it. */
#pragma once

#include "base/error.h"
#include "collect/sample.h"
#include "platform/clock.h"

typedef struct {
  uint64_t held_ns; /* changes only while every mutator is stopped */
} Timeline;

static inline uint64_t timeline_now(const Timeline *timeline) {
  return clock_now() - timeline->held_ns;
}

/* One thread's pauses, kept until a check gives time to record them. */
typedef struct {
  PauseSample *items;
  size_t count, capacity;
  bool overflowed;
} PauseLog;

bool pause_log_create(PauseLog *log, Error *error);
void pause_log_destroy(PauseLog *log);
void pause_log_add(PauseLog *log, PauseSample pause);
/* Records all but the warm-up's, and empties the log. Fails if a pause could not be kept. */
bool pause_log_record(PauseLog *log, Recorder *recorder, Error *error);
