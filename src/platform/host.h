/* What a virtual machine's host took from it: time in which a CPU had work but was not run.
 * Linux calls that steal time, and counts it in ticks of 10 ms. */
#pragma once

#include "base/common.h"

/* Over all of the machine's CPUs. Starts as all zeros, which is not measured. */
typedef struct {
  bool measured;
  uint64_t given_ns, withheld_ns;
} HostTime;

/* Since the machine started. */
HostTime host_time(void);
/* The same, from a file in the format of /proc/stat. */
HostTime host_time_in(const char *path);

HostTime host_time_between(HostTime start, HostTime end);

/* Whether it withheld enough to distort a measurement, even if a whole tick was rounding. */
bool host_was_busy(HostTime stretch);
