#include "collect/timeline.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "platform/pages.h"

/* A second of slices at the default budget. */
enum { FIRST_CAPACITY = 2048 };

bool pause_log_create(PauseLog *log, Error *error) {
  log->items = allocate(FIRST_CAPACITY, sizeof *log->items, error);
  if (!log->items) return false;
  log->capacity = FIRST_CAPACITY;
  pages_touch(log->items, FIRST_CAPACITY * sizeof *log->items);
  return true;
}

void pause_log_destroy(PauseLog *log) { free(log->items); }

void pause_log_add(PauseLog *log, PauseSample pause) {
  Error ignored;
  if (array_reserve(&log->items, &log->capacity, log->count + 1, sizeof pause, &ignored))
    log->items[log->count++] = pause;
  else
    log->overflowed = true;
}

bool pause_log_record(PauseLog *log, Recorder *recorder, Error *error) {
  for (size_t i = 0; i < log->count; i++)
    if (log->items[i].cycle > 0)
      recorder->record(recorder, &(Sample){SAMPLE_PAUSE, .pause = log->items[i]});
  log->count = 0;
  return !log->overflowed || error_set(error, "out of memory for the list of pauses");
}
