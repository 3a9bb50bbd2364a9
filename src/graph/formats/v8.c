/* V8 heap snapshots, from Node and Chrome. One pass reads a snapshot as V8 wrote it. Where a
 * tool has sorted the keys, each further pass takes the sections whose turn has come.
 *
 * A WeakMap's value is live only if its key is. V8 writes two edges to it, from the key and from
 * the table, and only their names tell them apart. Names come last in the file, so the table's
 * edges are stored with the rest and taken out at the end. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph/formats/names.h"
#include "graph/formats/reader.h"
#include "graph/formats/v8_meta.h"

/* In the order in which V8 writes them. */
typedef enum { META, NODES, EDGES, STRINGS, ELSEWHERE } Section;
static const char *const section_keys[] = {"snapshot", "nodes", "edges", "strings"};

/* A label is found under the index of the node's name, or under its type with this bit. */
constexpr uint64_t BY_TYPE = UINT64_C(1) << 63;

typedef struct {
  Json json;
  Graph *graph;
  Error *error;
  bool keep_labels;
  V8Meta meta;
  Section section, next_section;
  unsigned seen; /* a bit for each section of this pass */
  uint64_t row[V8_MAX_FIELDS];
  unsigned filled, row_fields;

  size_t node_capacity, slot_capacity;
  uint32_t *node_id;
  uint32_t *edge_name; /* of each slot; GRAPH_NULL unless the edge is internal */
  /* first_slot[source + 1] and later entries still count weak edges too. */
  uint32_t source;
  uint64_t edges, strings, strings_needed;

  NumberMap pair_names; /* the strings that name a WeakMap's pair, */
  uint32_t *pair_table; /* and the id of the table that each mentions */
  size_t pair_capacity;

  NumberMap label_keys;
  uint32_t *label_of_key;
  Names labels;
} Snapshot;

static Section section_of(Span key) {
  Section section = META;
  while (section < ELSEWHERE && !span_is(key, section_keys[section])) section++;
  return section;
}

static bool recognise(const Input *input) { return section_of(json_first_key(input)) != ELSEWHERE; }

static bool grow_nodes(Snapshot *snapshot) {
  Graph *graph = snapshot->graph;
  const ReaderColumn columns[] = {
      {&graph->size, sizeof *graph->size},
      {&graph->first_slot, sizeof *graph->first_slot},
      {&snapshot->node_id, sizeof *snapshot->node_id},
      {&graph->origin.label, sizeof *graph->origin.label},
  };
  return reader_grow_columns(columns, COUNT_OF(columns) - !snapshot->keep_labels,
                             &snapshot->node_capacity, snapshot->error);
}

static bool grow_slots(Snapshot *snapshot) {
  const ReaderColumn columns[] = {
      {&snapshot->graph->target, sizeof *snapshot->graph->target},
      {&snapshot->edge_name, sizeof *snapshot->edge_name},
  };
  return reader_grow_columns(columns, COUNT_OF(columns), &snapshot->slot_capacity, snapshot->error);
}

NEVER_INLINE static bool add_node(Snapshot *snapshot) {
  Graph *graph = snapshot->graph;
  const unsigned *position = snapshot->meta.nodes.position;
  uint64_t type = MIN(snapshot->row[position[V8_NODE_TYPE]], snapshot->meta.nodes.types - 1);
  uint64_t name = snapshot->row[position[V8_NODE_NAME]];
  uint64_t edges = snapshot->row[position[V8_NODE_EDGES]];
  uint32_t node = graph->objects;
  if (!reader_check_slots(edges, snapshot->error) ||
      !reader_check_objects((uint64_t)node + 1, snapshot->error) ||
      (node + 1 == snapshot->node_capacity && !grow_nodes(snapshot)))
    return false;
  graph->objects++;
  graph->size[node] = reader_size(graph, snapshot->row[position[V8_NODE_SIZE]]);
  graph->first_slot[node + 1] = graph->first_slot[node] + edges;
  snapshot->node_id[node] = (uint32_t)snapshot->row[position[V8_NODE_ID]];
  snapshot->strings_needed = MAX(snapshot->strings_needed, name + 1);
  if (!snapshot->keep_labels) return true;
  uint64_t key = snapshot->meta.named_by_type[type] ? name : BY_TYPE | type;
  graph->origin.label[node] = number_map_add(&snapshot->label_keys, key, snapshot->error);
  return graph->origin.label[node] != GRAPH_NULL;
}

/* Closes the nodes whose edges have all been read. */
static void advance_source(Snapshot *snapshot) {
  Graph *graph = snapshot->graph;
  while (snapshot->source < graph->objects &&
         graph->first_slot[snapshot->source + 1] == snapshot->edges)
    graph->first_slot[++snapshot->source] = graph->slots;
}

NEVER_INLINE static bool add_edge(Snapshot *snapshot) {
  Graph *graph = snapshot->graph;
  const V8Meta *meta = &snapshot->meta;
  uint64_t type = snapshot->row[meta->edges.position[V8_EDGE_TYPE]];
  uint64_t name = snapshot->row[meta->edges.position[V8_EDGE_NAME]];
  uint64_t to_node = snapshot->row[meta->edges.position[V8_EDGE_TARGET]];
  uint64_t target = to_node / meta->nodes.fields;
  if (snapshot->source == graph->objects)
    return error_set(snapshot->error, "there are more edges than the nodes' edge counts add up to");
  if (type >= meta->edges.types)
    return error_set(snapshot->error, "the meta does not list edge type %" PRIu64, type);
  if (target >= graph->objects || to_node % meta->nodes.fields)
    return error_set(snapshot->error, "an edge leads to %" PRIu64 ", where no node starts",
                     to_node);
  if (graph->slots == snapshot->slot_capacity && !grow_slots(snapshot)) return false;
  V8EdgeKind kind = meta->edge_kind[type];
  graph->target[graph->slots] = (uint32_t)target;
  snapshot->edge_name[graph->slots] = kind == V8_INTERNAL ? (uint32_t)name : GRAPH_NULL;
  graph->slots += kind != V8_WEAK;
  snapshot->edges++;
  advance_source(snapshot);
  return true;
}

/* Notes a string that ends "pair in WeakMap (table @ID)". */
static bool note_pair_name(Snapshot *snapshot, Span text) {
  if (!span_ends_with(text, ")")) return true;
  const char *at = memrchr(text.text, '@', text.length);
  if (!at) return true;
  Span before = {text.text, at - text.text};
  uint64_t table = span_number((Span){at + 1, text.length - before.length - 2});
  if (table == NOT_A_NUMBER || !span_ends_with(before, " pair in WeakMap (table ")) return true;
  uint32_t pair = number_map_add(&snapshot->pair_names, snapshot->strings, snapshot->error);
  if (pair == GRAPH_NULL ||
      !reader_reserve(&snapshot->pair_table, &snapshot->pair_capacity, (size_t)pair + 1,
                      sizeof *snapshot->pair_table, snapshot->error))
    return false;
  snapshot->pair_table[pair] = (uint32_t)table;
  return true;
}

static bool offer_label(Snapshot *snapshot, uint64_t key, Span text) {
  uint32_t wanted = number_map_find(&snapshot->label_keys, key);
  if (wanted == GRAPH_NULL) return true;
  snapshot->label_of_key[wanted] =
      names_add(&snapshot->labels, text.length ? text : span_of("(unnamed)"), snapshot->error);
  return snapshot->label_of_key[wanted] != GRAPH_NULL;
}

static bool start_labels(Snapshot *snapshot) {
  snapshot->label_of_key =
      reader_allocate(snapshot->label_keys.count, sizeof *snapshot->label_of_key, snapshot->error);
  if (!snapshot->label_of_key) return false;
  for (unsigned type = 0; type < snapshot->meta.nodes.types; type++) {
    char text[JSON_KEY_BYTES + 2];
    snprintf(text, sizeof text, "(%s)", snapshot->meta.nodes.type_name[type]);
    if (!offer_label(snapshot, BY_TYPE | type, span_of(text))) return false;
  }
  return true;
}

static bool fail_item(const Snapshot *snapshot) {
  return error_set(snapshot->error, "\"%s\" may hold only %s", section_keys[snapshot->section],
                   snapshot->section == STRINGS ? "strings" : "whole numbers from 0 up");
}

static bool on_number(Json *json, uint64_t number) {
  Snapshot *snapshot = (Snapshot *)json;
  if (likely(json->in_numbers)) {
    if (unlikely(number == NOT_A_NUMBER)) return fail_item(snapshot);
    snapshot->row[snapshot->filled++] = number;
    if (snapshot->filled < snapshot->row_fields) return true;
    snapshot->filled = 0;
    return snapshot->section == NODES ? add_node(snapshot) : add_edge(snapshot);
  }
  if (snapshot->section == META) v8_meta_number(&snapshot->meta, json, number);
  return snapshot->section != STRINGS || fail_item(snapshot);
}

static bool on_string(Json *json, Span text) {
  Snapshot *snapshot = (Snapshot *)json;
  if (snapshot->section == ELSEWHERE) return true;
  if (snapshot->section == META) return v8_meta_string(&snapshot->meta, json, text);
  if (snapshot->section != STRINGS) return fail_item(snapshot);
  bool noted = note_pair_name(snapshot, text) && offer_label(snapshot, snapshot->strings, text);
  snapshot->strings++;
  return noted;
}

static bool on_open(Json *json) {
  Snapshot *snapshot = (Snapshot *)json;
  if (json->depth != 1)
    return snapshot->section == META || snapshot->section == ELSEWHERE || fail_item(snapshot);
  Section section = section_of(span_of(json->key[0]));
  if (section == ELSEWHERE) return true;
  if (snapshot->seen & 1U << section)
    return error_set(snapshot->error, "\"%s\" appears twice", section_keys[section]);
  snapshot->seen |= 1U << section;
  if (section != snapshot->next_section) return true;
  snapshot->section = section;
  snapshot->next_section++;
  snapshot->row_fields = (section == NODES ? &snapshot->meta.nodes : &snapshot->meta.edges)->fields;
  json->in_numbers = section == NODES || section == EDGES;
  return section != STRINGS || start_labels(snapshot);
}

static bool check_rows(const Snapshot *snapshot, const V8Table *table, const char *row,
                       uint64_t count) {
  if (snapshot->filled) return error_set(snapshot->error, "the last %s is incomplete", row);
  return !table->has_count || table->count == count ||
         error_set(snapshot->error, "%s_count is %" PRIu64 ", but there are %" PRIu64 " %ss", row,
                   table->count, count, row);
}

static bool finish_section(Snapshot *snapshot) {
  switch (snapshot->section) {
    case META:
      return v8_meta_finish(&snapshot->meta, snapshot->error);
    case NODES:
      advance_source(snapshot);
      return check_rows(snapshot, &snapshot->meta.nodes, "node", snapshot->graph->objects);
    case EDGES:
      return check_rows(snapshot, &snapshot->meta.edges, "edge", snapshot->edges) &&
             (snapshot->source == snapshot->graph->objects ||
              error_set(snapshot->error,
                        "there are fewer edges than the nodes' edge counts add up to"));
    case STRINGS:
      return snapshot->strings >= snapshot->strings_needed ||
             error_set(snapshot->error,
                       "a node's name is string %" PRIu64 ", but there are %" PRIu64 " strings",
                       snapshot->strings_needed - 1, snapshot->strings);
    default:
      return true;
  }
}

static bool on_close(Json *json) {
  Snapshot *snapshot = (Snapshot *)json;
  if (json->depth == 0)
    return snapshot->next_section == ELSEWHERE || snapshot->seen & 1U << snapshot->next_section ||
           error_set(snapshot->error, "not a whole V8 heap snapshot: it lacks \"%s\"",
                     section_keys[snapshot->next_section]);
  if (json->depth > 1) return true;
  bool finished = finish_section(snapshot);
  snapshot->section = ELSEWHERE;
  json->in_numbers = false;
  return finished;
}

/* Whether this edge of a table is the one to a pair's value. */
static bool leads_to_own_value(const Snapshot *snapshot, uint32_t table, uint64_t slot) {
  uint32_t pair = number_map_find(&snapshot->pair_names, snapshot->edge_name[slot]);
  return pair != GRAPH_NULL && snapshot->pair_table[pair] == snapshot->node_id[table];
}

static bool drop_table_edges(Snapshot *snapshot) {
  Graph *graph = snapshot->graph;
  NumberMap tables = {};
  for (uint32_t pair = 0; pair < snapshot->pair_names.count; pair++)
    if (number_map_add(&tables, snapshot->pair_table[pair], snapshot->error) == GRAPH_NULL) {
      number_map_free(&tables);
      return false;
    }
  uint64_t slot = 0, kept = 0;
  for (uint32_t node = 0; node < graph->objects; node++) {
    bool is_table = number_map_find(&tables, snapshot->node_id[node]) != GRAPH_NULL;
    for (uint64_t end = graph->first_slot[node + 1]; slot < end; slot++)
      if (!is_table || !leads_to_own_value(snapshot, node, slot))
        graph->target[kept++] = graph->target[slot];
    graph->first_slot[node + 1] = kept;
  }
  graph->slots = kept;
  number_map_free(&tables);
  return true;
}

static bool read_graph(Snapshot *snapshot, Input *input) {
  static const JsonEvents events = {on_open, on_close, on_number, on_string};
  Graph *graph = snapshot->graph;
  if (!grow_nodes(snapshot) || !grow_slots(snapshot)) return false;
  graph->first_slot[0] = 0;
  for (unsigned pass = 0; snapshot->next_section != ELSEWHERE; pass++) {
    snapshot->seen = 0;
    if ((pass && !input_rewind(input)) || !json_parse(&snapshot->json, input, &events))
      return false;
  }
  if (!drop_table_edges(snapshot)) return false;
  graph->origin.weak_references_dropped = snapshot->edges - graph->slots;
  if (snapshot->keep_labels) {
    for (uint32_t node = 0; node < graph->objects; node++)
      graph->origin.label[node] = snapshot->label_of_key[graph->origin.label[node]];
    names_give(&snapshot->labels, &graph->origin);
    graph->origin.labels_are_types = true;
  }
  graph->roots = 1; /* node 0 */
  graph->root = reader_allocate(1, sizeof *graph->root, snapshot->error);
  return graph->root != nullptr;
}

static bool read_snapshot(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  Snapshot snapshot = {
      .graph = graph, .error = error, .keep_labels = options->keep_labels, .section = ELSEWHERE};
  bool succeeded = read_graph(&snapshot, input);
  free(snapshot.node_id);
  free(snapshot.edge_name);
  number_map_free(&snapshot.pair_names);
  free(snapshot.pair_table);
  number_map_free(&snapshot.label_keys);
  free(snapshot.label_of_key);
  names_free(&snapshot.labels);
  return succeeded;
}

const Format v8_format = {
    {"v8", "a V8 .heapsnapshot, from Node or Chrome"},
    .recognise = recognise,
    .read = read_snapshot,
};
