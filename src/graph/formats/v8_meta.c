#include "graph/formats/v8_meta.h"

#include <stdio.h>

static const char *const node_fields[] = {"type", "name", "id", "self_size", "edge_count", nullptr};
static const char *const edge_fields[] = {"type", "name_or_index", "to_node", nullptr};

static int place_in(const char *const *words, Span word) {
  for (int i = 0; words[i]; i++)
    if (span_is(word, words[i])) return i;
  return -1;
}

static bool add_field(V8Table *table, const char *const *wanted, Span name, Error *error) {
  if (table->fields == V8_MAX_FIELDS)
    return error_set(error, "the meta has more fields than the limit of %d", V8_MAX_FIELDS);
  int field = place_in(wanted, name);
  if (field >= 0) {
    table->position[field] = table->fields;
    table->found |= 1U << field;
  }
  table->fields++;
  return true;
}

static bool add_type(V8Table *table, Span name, Error *error) {
  if (table->types == V8_MAX_TYPES)
    return error_set(error, "the meta has more types than the limit of %d", V8_MAX_TYPES);
  snprintf(table->type_name[table->types++], JSON_KEY_BYTES, "%.*s", SPAN_SHOWN(name));
  return true;
}

bool v8_meta_string(V8Meta *meta, const Json *json, Span text) {
  enum { IN_LIST = 4, IN_NESTED_LIST = 5 };
  Error *error = json->input->error;
  if (json->depth < IN_LIST || !json_key_is(json, 1, "meta")) return true;
  if (json_key_is(json, 2, "node_fields")) return add_field(&meta->nodes, node_fields, text, error);
  if (json_key_is(json, 2, "edge_fields")) return add_field(&meta->edges, edge_fields, text, error);
  if (json->depth != IN_NESTED_LIST) return true;
  if (json_key_is(json, 2, "node_types")) return add_type(&meta->nodes, text, error);
  if (json_key_is(json, 2, "edge_types")) return add_type(&meta->edges, text, error);
  return true;
}

void v8_meta_number(V8Meta *meta, const Json *json, uint64_t number) {
  V8Table *table = json_key_is(json, 1, "node_count")   ? &meta->nodes
                   : json_key_is(json, 1, "edge_count") ? &meta->edges
                                                        : nullptr;
  if (!table) return;
  table->has_count = true;
  table->count = number;
}

static bool check_table(const V8Table *table, const char *row, const char *const *wanted,
                        Error *error) {
  for (unsigned field = 0; wanted[field]; field++)
    if (!(table->found & 1U << field))
      return error_set(error, "the meta's %s_fields lack \"%s\"", row, wanted[field]);
  return table->types > 0 || error_set(error, "the meta lacks %s_types", row);
}

static V8EdgeKind edge_kind(Span type) {
  if (span_is(type, "weak")) return V8_WEAK;
  if (span_is(type, "internal")) return V8_INTERNAL;
  return span_is(type, "element") || span_is(type, "hidden") ? V8_INDEXED : V8_NAMED;
}

bool v8_meta_finish(V8Meta *meta, Error *error) {
  static const char *const named[] = {"object", "native",       "synthetic", "hidden",
                                      "array",  "object shape", nullptr};
  for (unsigned type = 0; type < meta->nodes.types; type++)
    meta->named_by_type[type] = place_in(named, span_of(meta->nodes.type_name[type])) >= 0;
  for (unsigned type = 0; type < meta->edges.types; type++)
    meta->edge_kind[type] = edge_kind(span_of(meta->edges.type_name[type]));
  return check_table(&meta->nodes, "node", node_fields, error) &&
         check_table(&meta->edges, "edge", edge_fields, error) &&
         add_type(&meta->nodes, span_of("other"), error);
}
