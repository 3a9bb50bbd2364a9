#include "platform/host.h"

#include <unistd.h>

#include "platform/kernel_file.h"

/* One part in this many is the 5% at which verdicts call a change real. */
enum { BUSY_PARTS = 20 };

static uint64_t tick_ns(void) { return 1'000'000'000 / (uint64_t)sysconf(_SC_CLK_TCK); }

HostTime host_time_in(const char *path) {
  enum { USER, NICE, SYSTEM, IDLE, IOWAIT, IRQ, SOFTIRQ, STEAL, COLUMNS };
  double ticks[COLUMNS];
  if (!kernel_file_numbers(path, "cpu ", ticks, COLUMNS)) return (HostTime){};
  double given = ticks[USER] + ticks[NICE] + ticks[SYSTEM] + ticks[IRQ] + ticks[SOFTIRQ];
  return (HostTime){true, (uint64_t)given * tick_ns(), (uint64_t)ticks[STEAL] * tick_ns()};
}

HostTime host_time(void) { return host_time_in("/proc/stat"); }

/* The counts can go back, as when a guest moves to another host. */
HostTime host_time_between(HostTime start, HostTime end) {
  if (!start.measured || !end.measured || end.given_ns < start.given_ns ||
      end.withheld_ns < start.withheld_ns)
    return (HostTime){};
  return (HostTime){true, end.given_ns - start.given_ns, end.withheld_ns - start.withheld_ns};
}

bool host_was_busy(HostTime stretch) {
  uint64_t certain = stretch.withheld_ns - MIN(stretch.withheld_ns, tick_ns());
  return certain * BUSY_PARTS > stretch.given_ns + certain;
}
