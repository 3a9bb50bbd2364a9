#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "cli/workload_options.h"
#include "graph/formats/format.h"
#include "graph/formats/reader.h"
#include "graph/label.h"
#include "graph/reference.h"

typedef struct {
  WorkloadArgument workload;
  const char *output;
} Export;

static error_t parse_option(int key, char *value, struct argp_state *state) {
  Export *export = state->input;
  if (key == ARGP_KEY_INIT)
    state->child_inputs[0] = &export->workload;
  else if (key == 'o')
    export->output = value;
  else if (key == ARGP_KEY_END && !export->output)
    argp_error(state, "needs -o FILE, ending in .graph, .csv or .dot");
  else
    return ARGP_ERR_UNKNOWN;
  return 0;
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"output", 'o', "FILE", 0, "Where to write: a .graph, .csv or .dot file"}, {0}},
    .parser = parse_option,
    .doc =
        "Write a workload's graph to a file.\vA .graph file holds sizes, references and roots, and "
        "none of a dump's names, strings or values.",
    .children = (const struct argp_child[]){{&workload_argument_argp}, {0}},
};

static bool write_and_report(const char *path, const Graph *graph, Error *error) {
  Reference reference;
  if (!reference_compute(graph, &reference, error)) return false;
  uint64_t live = reference.live_objects;
  reference_free(&reference);
  if (!format_write(path, graph, error)) return false;
  printf("%s: objects %" PRIu32 ", live %" PRIu64 ", roots %" PRIu32,
         printable_text(path, SIZE_MAX).text, graph->objects, live, graph->roots);
  if (graph->origin.root_names[0])
    printf(" (%s)", printable_text(graph->origin.root_names, SIZE_MAX).text);
  putchar('\n');
  return true;
}

static int export_main(int argc, char **argv) {
  Export export = {};
  argp_parse(&parser, argc, argv, 0, nullptr, &export);
  export.workload.options.keep_labels = !path_has_ending(export.output, ".graph");
  Error error;
  Graph graph;
  if (!workload_argument_spared(&export.workload, "-o", export.output, &error) ||
      !workload_argument_load(&export.workload, &graph, &error))
    return command_refuse(&error);
  bool written = write_and_report(export.output, &graph, &error);
  graph_free(&graph);
  return written ? 0 : command_refuse(&error);
}

const Command export_command = {{"export", "write a workload's graph as .graph, .csv or .dot"},
                                export_main};
