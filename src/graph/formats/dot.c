/* Graphviz's DOT language. Nodes are object indices, so a name is only ever a quoted label. */
#include "graph/formats/reader.h"

static void write_label(FILE *file, const char *text) {
  for (; *text; text++) {
    if (*text == '"' || *text == '\\') putc('\\', file);
    if (*text == '&')
      fputs("&amp;", file); /* Graphviz expands entities in labels */
    else
      putc((unsigned char)*text < ' ' ? ' ' : *text, file);
  }
}

static bool write_graph(FILE *file, const Graph *graph, Error *error) {
  (void)error;
  const GraphOrigin *origin = &graph->origin;
  fputs("digraph heap {\n", file);
  for (uint32_t object = 0; object < graph->objects; object++) {
    fprintf(file, "  %u", object);
    if (origin->label) {
      fputs(" [label=\"", file);
      write_label(file, origin->text + origin->offset[origin->label[object]]);
      fputs("\"]", file);
    }
    fputs(";\n", file);
  }
  for (uint32_t i = 0; i < graph->roots; i++)
    fprintf(file, "  %u [peripheries=2];\n", graph->root[i]);
  for (uint32_t object = 0; object < graph->objects; object++)
    for (uint64_t slot = graph->first_slot[object]; slot < graph->first_slot[object + 1]; slot++)
      if (graph->target[slot] != GRAPH_NULL)
        fprintf(file, "  %u -> %u;\n", object, graph->target[slot]);
  fputs("}\n", file);
  return true;
}

const Format dot_format = {
    {"dot", ".dot, for drawing a small graph with Graphviz; only written"},
    .ending = ".dot",
    .write = write_graph,
};
