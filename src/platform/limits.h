/* What the kernel and the control groups (v1 and v2) allow this process. */
#pragma once

#include "base/common.h"
#include "base/error.h"

/* The CPU quota in CPUs, or 0 when there is none. */
double limits_cpu_quota(void);

/* Bytes that this process can still use: the least of the machine's available memory and the room
 * under its control groups' limits and its address-space limit. */
uint64_t limits_memory_available(void);

/* Refuses, naming `what` and both sizes, unless `bytes` more would fit. */
bool limits_check_memory(double bytes, const char *what, Error *error);

/* The same readings with `root` in place of the file system's root. */
double limits_cpu_quota_under(const char *root);
uint64_t limits_memory_available_under(const char *root);
