#include "cli/inspect.h"

#include "cli/command.h"
#include "cli/workload_options.h"

enum { OPTION_JSON = 0x100 };

typedef struct {
  WorkloadArgument workload;
  bool json;
} Inspect;

static error_t parse_option(int key, char *, struct argp_state *state) {
  Inspect *inspect = state->input;
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = &inspect->workload;
  else if (key == OPTION_JSON)
    inspect->json = true;
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){{"json", OPTION_JSON, nullptr, 0, "Print one JSON object"},
                                     {0}},
    .parser = parse_option,
    .doc =
        "Show why a heap marks as it does: counts, sizes, degrees, depth, frontier widths, a model "
        "of the speed-up and, for a dump, the longest chains and largest arrays.",
    .children = (const struct argp_child[]){{&workload_argument_argp}, {0}},
};

static int inspect_main(int argc, char **argv) {
  Inspect inspect = {.workload.options.keep_labels = true};
  argp_parse(&parser, argc, argv, 0, nullptr, &inspect);
  Error error;
  Graph graph;
  if (!workload_argument_load(&inspect.workload, &graph, &error)) return command_refuse(&error);
  Anatomy anatomy;
  bool shown = anatomy_compute(&graph, &anatomy, &error);
  if (shown && inspect.json)
    shown = inspect_print_json(inspect.workload.text, &graph, &anatomy, &error);
  else if (shown)
    inspect_print_text(inspect.workload.text, &graph, &anatomy);
  graph_free(&graph);
  return shown ? 0 : command_refuse(&error);
}

const Command inspect_command = {
    {"inspect", "show a workload's counts, depth, widest gray set and ideal speed-up"},
    inspect_main};
