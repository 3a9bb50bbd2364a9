/* Numbers distinct names in the order in which they first appear, and keeps their text.
 * All zeros is an empty table. */
#pragma once

#include "graph/formats/number_map.h"
#include "graph/formats/span.h"

typedef struct {
  NumberMap map;
  /* A name that is a plain number is its own key, so it needs no text unless it is to be shown. */
  bool forget_numbers;
  uint64_t *offset; /* of each kept name in `text` */
  char *text;
  size_t offset_capacity, text_bytes, text_capacity;
} Names;

/* Set in the key of every name that is not a plain number. */
constexpr uint64_t NAME_KEY_HASHED = UINT64_C(1) << 63;

uint64_t name_hash(Span name);

static inline uint64_t name_key(Span name) {
  uint64_t number = span_number(name);
  bool plain = number != NOT_A_NUMBER && (name.text[0] != '0' || name.length == 1);
  return plain ? number : name_hash(name);
}

/* The name's number, which is the next one if the name is new. GRAPH_NULL on failure. */
uint32_t names_add(Names *names, Span name, Error *error);

/* The same, for a caller that has worked out the name_key in order to prefetch. */
uint32_t names_add_keyed(Names *names, uint64_t key, Span name, Error *error);

/* The name's number, or GRAPH_NULL. */
uint32_t names_find(const Names *names, Span name);

static inline const char *names_text(const Names *names, uint32_t number) {
  return names->text + names->offset[number];
}

/* Hands the texts over as the graph's labels. */
void names_give(Names *names, GraphOrigin *origin);
void names_free(Names *names);
