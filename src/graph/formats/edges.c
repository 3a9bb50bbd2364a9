#include "graph/formats/edges.h"

#include "graph/formats/lines.h"

/* These files give no sizes, so their objects get the default size of a generated one. */
enum { OBJECT_BYTES = 32 };

/* Edges ahead: enough to cover a cache miss. */
enum { PREFETCH_DISTANCE = 16 };

static uint32_t source_ahead(const Edges *edges, size_t edge, size_t distance) {
  return edges->items[MIN(edge + distance, edges->count - 1)].source;
}

bool edges_build(const Edges *edges, uint32_t objects, bool with_labels, Graph *graph,
                 Error *error) {
  if (!reader_allocate_objects(graph, objects, with_labels, error)) return false;
  uint64_t *end = graph->first_slot + 1;
  for (size_t i = 0; i < edges->count; i++) {
    __builtin_prefetch(&end[source_ahead(edges, i, PREFETCH_DISTANCE)]);
    end[edges->items[i].source]++;
  }
  if (!reader_allocate_slots(graph, error)) return false;
  /* Each object's entry starts at its first slot, and filling the slots moves it to their end. */
  memmove(end, graph->first_slot, objects * sizeof *end);
  for (size_t i = 0; i < edges->count; i++) {
    __builtin_prefetch(&end[source_ahead(edges, i, 2 * PREFETCH_DISTANCE)]);
    __builtin_prefetch(&graph->target[end[source_ahead(edges, i, PREFETCH_DISTANCE)]]);
    graph->target[end[edges->items[i].source]++] = edges->items[i].target;
  }
  for (uint32_t object = 0; object < objects; object++) graph->size[object] = OBJECT_BYTES;
  return true;
}

void edges_show_root(Graph *graph, Span name) {
  char *shown = graph->origin.root_names;
  size_t used = strlen(shown), room = sizeof graph->origin.root_names - used;
  if (span_ends_with(span_of(shown), "...")) return;
  if (name.length + sizeof ", , ..." > room) name = span_of("...");
  snprintf(shown + used, room, "%s%.*s", used ? ", " : "", (int)name.length, name.text);
}

bool edges_name_roots(const char *names, FindObject *find, const void *context, Graph *graph,
                      Error *error) {
  /* One name may itself have commas in it. */
  const char *commas = find(context, trim(span_of(names))) == GRAPH_NULL ? "," : "";
  graph->root = reader_allocate(strlen(names) + 1, sizeof *graph->root, error);
  if (!graph->root) return false;
  do {
    size_t length = strcspn(names, commas);
    Span name = trim((Span){names, length});
    graph->root[graph->roots] = find(context, name);
    if (graph->root[graph->roots++] == GRAPH_NULL)
      return error_set(error, "--root: no object is named '%.*s'", SPAN_SHOWN(name));
    edges_show_root(graph, name);
    names += length;
  } while (*names++);
  return reader_drop_repeated_roots(graph, error);
}
