/* What the commands that take one workload have in common. */
#pragma once

#include <argp.h>

#include "graph/workload.h"

/* A child parser for --root, --copies and --layout. Its input is a WorkloadOptions. */
extern const struct argp workload_options_argp;

/* A command's one WORKLOAD, with its options. */
typedef struct {
  const char *text;
  WorkloadOptions options;
} WorkloadArgument;

/* A child parser for the argument and its options. Its input is a WorkloadArgument. */
extern const struct argp workload_argument_argp;

/* workload_load, but refuses a suite and options that would have no effect, and prints the file's
 * notice, if any, on standard error. */
bool workload_argument_load(const WorkloadArgument *argument, Graph *graph, Error *error);

/* Refuses an output, which may be nullptr, that would replace the file being read. */
bool workload_argument_spared(const WorkloadArgument *argument, const char *option,
                              const char *output, Error *error);
