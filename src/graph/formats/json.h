/* Streams JSON through yajl, adding what it lacks: limits on nesting and on a token's length, the
 * path to the current value, and errors with offsets. */
#pragma once

#include <yajl/yajl_parse.h>

#include "graph/formats/input.h"
#include "graph/formats/span.h"

enum { JSON_PATH_LEVELS = 4, JSON_KEY_BYTES = 32 };

typedef struct Json Json;

/* Each returns false to stop, after setting the input's error; the offset is added for it. */
typedef struct {
  bool (*open)(Json *json); /* an array or object starts; `depth` does not count it yet */
  bool (*close)(Json *json);
  bool (*number)(Json *json, uint64_t number); /* NOT_A_NUMBER for any other scalar but a string */
  bool (*string)(Json *json, Span text);
  bool many_values; /* one after another, as in JSON Lines */
} JsonEvents;

/* A reader's state starts with this struct, so that its events can cast the pointer. */
struct Json {
  Input *input;
  const JsonEvents *events;
  yajl_handle parser;
  uint64_t tokens;
  /* A reader sets this inside a long array that may hold only whole numbers, to read it faster. */
  bool in_numbers;
  unsigned depth; /* open arrays and objects */
  /* The latest key in each of the outermost ones; empty in an array, or if it is too long. */
  char key[JSON_PATH_LEVELS][JSON_KEY_BYTES];
};

bool json_parse(Json *json, Input *input, const JsonEvents *events);

static inline bool json_key_is(const Json *json, unsigned level, const char *key) {
  return strcmp(json->key[level], key) == 0;
}

/* Just past the token that an event reports. */
uint64_t json_offset(const Json *json);

/* The first key of the object with which the input starts; empty if it starts otherwise. */
Span json_first_key(const Input *input);
