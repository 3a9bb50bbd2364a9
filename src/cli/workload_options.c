#include "cli/workload_options.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/units.h"
#include "graph/formats/reader.h"
#include "graph/label.h"

enum { OPTION_ROOT = 0x7700, OPTION_COPIES, OPTION_LAYOUT };

static error_t parse_option(int key, char *value, struct argp_state *state) {
  WorkloadOptions *options = state->input;
  Error error;
  uint64_t copies = 1;
  switch (key) {
    case OPTION_ROOT:
      if (options->roots) argp_error(state, "--root is given twice; write --root A,B");
      options->roots = value;
      return 0;
    case OPTION_COPIES:
      if (!parse_count(value, 1, GRAPH_MAX_OBJECTS, &copies, &error))
        argp_error(state, "--copies: %s", error.message);
      options->copies = (uint32_t)copies;
      return 0;
    case OPTION_LAYOUT:
      options->layout = choice_find(&layouts, value, &error);
      if (!options->layout) argp_error(state, "--layout: %s", error.message);
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp_option option_rows[] = {
    {"root", OPTION_ROOT, "NAME,...", 0, "Roots of an edge list or matrix"},
    {"copies", OPTION_COPIES, "N", 0, "Repeat a file's graph N times in one heap"},
    {"layout", OPTION_LAYOUT, "LAYOUT", 0, "ordered (the default) or shuffled"},
    {0},
};

const struct argp workload_options_argp = {.options = option_rows, .parser = parse_option};

static error_t parse_argument(int key, char *value, struct argp_state *state) {
  WorkloadArgument *argument = state->input;
  switch (key) {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &argument->options;
      return 0;
    case ARGP_KEY_ARG:
      if (argument->text) argp_error(state, "takes one workload, and '%s' is a second", value);
      argument->text = value;
      return 0;
    case ARGP_KEY_NO_ARGS:
      argp_error(state, "needs a workload, such as tree:objects=1k or the path of a heap dump");
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

const struct argp workload_argument_argp = {
    .parser = parse_argument,
    .args_doc = "WORKLOAD",
    .children = (const struct argp_child[]){{&workload_options_argp}, {0}},
};

bool workload_argument_load(const WorkloadArgument *argument, Graph *graph, Error *error) {
  const WorkloadOptions *options = &argument->options;
  if (path_has_ending(argument->text, ".ini"))
    return error_set(error,
                     "%s is a suite, which only `grayset run` takes; name one of its workloads",
                     argument->text);
  if (!workload_load(argument->text, options, graph, error)) return false;
  if ((options->roots || options->copies > 1) && !workload_is_file(argument->text)) {
    graph_free(graph);
    return error_set(error, "%s is for files; a shape has the key %s",
                     options->roots ? "--root" : "--copies",
                     options->roots ? "roots=N" : "objects=N");
  }
  if (graph->origin.notice[0])
    fprintf(stderr, "grayset: note: %s\n", printable_text(graph->origin.notice, SIZE_MAX).text);
  return true;
}

bool workload_argument_spared(const WorkloadArgument *argument, const char *option,
                              const char *output, Error *error) {
  struct stat source, written;
  if (output && stat(argument->text, &source) == 0 && stat(output, &written) == 0 &&
      source.st_dev == written.st_dev && source.st_ino == written.st_ino)
    return error_set(error, "%s %s would replace the file being read", option, output);
  return true;
}
