/* Suites: .ini files whose keys are the long options of `run`, and `workload`. */
#pragma once

#include "bench/settings.h"

typedef struct {
  Settings settings;
  Settings workloads; /* a workload's key is its name as typed, and its value what to load */
} Section;

typedef struct {
  char *path;
  Section *sections; /* the first holds the keys that come before any [section] */
  size_t count, capacity;
} Suite;

/* Sets `*path` to the suite that a workload argument names, which may be one that ships with the
 * program, or to nullptr when it names a shape or a graph. The caller frees it. */
bool suite_locate(const char *argument, char **path, Error *error);

/* Free the suite even after a failure. */
bool suite_read(const char *path, Suite *suite, Error *error);
void suite_free(Suite *suite);
