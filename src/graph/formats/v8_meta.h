/* The "snapshot" object that opens a V8 heap snapshot. It says what each number in the flat arrays
 * of nodes and edges means, which differs from release to release. */
#pragma once

#include "graph/formats/json.h"

enum { V8_MAX_FIELDS = 64, V8_MAX_TYPES = 64 };

typedef enum { V8_NODE_TYPE, V8_NODE_NAME, V8_NODE_ID, V8_NODE_SIZE, V8_NODE_EDGES } V8NodeField;
typedef enum { V8_EDGE_TYPE, V8_EDGE_NAME, V8_EDGE_TARGET } V8EdgeField;
typedef enum { V8_NAMED, V8_INDEXED, V8_INTERNAL, V8_WEAK } V8EdgeKind;

/* How the rows of one of the two arrays are laid out. */
typedef struct {
  unsigned fields, types;
  unsigned position[V8_NODE_EDGES + 1]; /* of each V8NodeField or V8EdgeField */
  unsigned found;                       /* a bit for each of those */
  char type_name[V8_MAX_TYPES][JSON_KEY_BYTES];
  bool has_count;
  uint64_t count; /* as claimed */
} V8Table;

typedef struct {
  V8Table nodes, edges;
  V8EdgeKind edge_kind[V8_MAX_TYPES];
  /* Whether the names of nodes of a type are types. Those of others are the program's data. */
  bool named_by_type[V8_MAX_TYPES];
} V8Meta;

/* Events from inside the "snapshot" object. */
bool v8_meta_string(V8Meta *meta, const Json *json, Span text);
void v8_meta_number(V8Meta *meta, const Json *json, uint64_t number);

/* Checks that the needed fields are there, and classifies the types. Adds a last node type, which
 * stands for any that is not listed: older releases of V8 use some. */
bool v8_meta_finish(V8Meta *meta, Error *error);
