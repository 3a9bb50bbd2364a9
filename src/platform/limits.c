#include "platform/limits.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>

#include "base/units.h"
#include "platform/kernel_file.h"

/* The first or second number after `prefix` in folder/name, or NAN. */
static double kernel_number(const char *folder, const char *name, const char *prefix,
                            unsigned index) {
  char path[PATH_MAX];
  double numbers[2];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  return kernel_file_numbers(path, prefix, numbers, index + 1) ? numbers[index] : NAN;
}

/* The least `read` over this process's group and its ancestors, each of which may set a limit. */
static double least_along(const char *mount, char *group, double (*read)(const char *folder)) {
  double least = INFINITY;
  for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
    char folder[2 * PATH_MAX];
    *slash = '\0';
    snprintf(folder, sizeof folder, "%s%s", mount, group);
    least = fmin(least, read(folder));
  }
  return least;
}

/* Lines of /proc/self/cgroup read "id:controllers:group"; v2 names no controllers. */
static double least_limit(const char *root, double (*read)(const char *folder)) {
  char path[PATH_MAX], line[PATH_MAX];
  snprintf(path, sizeof path, "%s/proc/self/cgroup", root);
  FILE *file = fopen(path, "re");
  double least = INFINITY;
  while (file && fgets(line, sizeof line, file)) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
    if (!group) continue;
    snprintf(path, sizeof path, "%s/sys/fs/cgroup/%s", root, controllers);
    least = fmin(least, least_along(path, group, read));
  }
  if (file) fclose(file);
  return least;
}

static double read_quota(const char *folder) {
  double v2 = kernel_number(folder, "cpu.max", "", 0) / kernel_number(folder, "cpu.max", "", 1);
  double v1 = kernel_number(folder, "cpu.cfs_quota_us", "", 0) /
              kernel_number(folder, "cpu.cfs_period_us", "", 0);
  return v2 > 0 ? v2 : v1 > 0 ? v1 : INFINITY;
}

/* The file cache counts against a limit but gives way, so only anonymous memory takes room. */
static double read_room(const char *folder) {
  double limit = fmin(kernel_number(folder, "memory.max", "", 0),
                      kernel_number(folder, "memory.limit_in_bytes", "", 0));
  double used = fmax(kernel_number(folder, "memory.stat", "anon ", 0),
                     kernel_number(folder, "memory.stat", "total_rss ", 0));
  return limit - fmax(used, 0);
}

double limits_cpu_quota_under(const char *root) {
  double quota = least_limit(root, read_quota);
  return isfinite(quota) ? quota : 0;
}

uint64_t limits_memory_available_under(const char *root) {
  double room = fmin(least_limit(root, read_room),
                     1024 * kernel_number(root, "proc/meminfo", "MemAvailable:", 0));
  struct rlimit space;
  if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
    room = fmin(room, (double)space.rlim_cur -
                          1024 * kernel_number(root, "proc/self/status", "VmSize:", 0));
  return (uint64_t)fmin(fmax(room, 0), 0x1p62);
}

double limits_cpu_quota(void) { return limits_cpu_quota_under(""); }
uint64_t limits_memory_available(void) { return limits_memory_available_under(""); }

bool limits_check_memory(double bytes, const char *what, Error *error) {
  double available = (double)limits_memory_available();
  return bytes <= available || error_set(error, "%s needs %s of memory, and %s is available", what,
                                         format_bytes(bytes).text, format_bytes(available).text);
}
