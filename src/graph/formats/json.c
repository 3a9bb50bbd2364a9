#include "graph/formats/json.h"

#include <ctype.h>

/* A snapshot's allocation traces nest about 70 deep, and V8 cuts strings to 1,024 characters. */
enum { MAX_DEPTH = 1000, LONG_TOKEN_BYTES = 1024, MAX_TOKEN_BYTES = 16 << 20 };

static int on_number(void *context, const char *text, size_t length) {
  Json *json = context;
  json->tokens++;
  return json->events->number(json, span_number((Span){text, length}));
}

static int on_null(void *context) { return on_number(context, "", 0); }

static int on_boolean(void *context, int value) {
  (void)value;
  return on_null(context);
}

static int on_string(void *context, const unsigned char *text, size_t length) {
  Json *json = context;
  json->tokens++;
  return json->events->string(json, (Span){(const char *)text, length});
}

static int on_key(void *context, const unsigned char *text, size_t length) {
  Json *json = context;
  json->tokens++;
  if (json->depth <= JSON_PATH_LEVELS)
    *(char *)mempcpy(json->key[json->depth - 1], text, length < JSON_KEY_BYTES ? length : 0) = '\0';
  return true;
}

static int on_open(void *context) {
  Json *json = context;
  json->tokens++;
  if (json->depth == MAX_DEPTH)
    return error_set(json->input->error, "the JSON nests deeper than the limit of %d", MAX_DEPTH);
  if (!json->events->open(json)) return false;
  if (json->depth < JSON_PATH_LEVELS) json->key[json->depth][0] = '\0';
  json->depth++;
  return true;
}

static int on_close(void *context) {
  Json *json = context;
  json->tokens++;
  json->depth--;
  return json->events->close(json);
}

static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_open,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_open,
    .yajl_end_array = on_close,
};

uint64_t json_offset(const Json *json) {
  return input_offset(json->input) + yajl_get_bytes_consumed(json->parser);
}

static bool fail(const Json *json, yajl_status status) {
  if (status == yajl_status_client_canceled) return input_locate(json->input, json_offset(json));
  char *cause = (char *)yajl_get_error(json->parser, 0, nullptr, 0);
  input_fail_at(json->input, json_offset(json), "damaged JSON: %.*s", (int)strcspn(cause, "\n"),
                cause);
  yajl_free_error(json->parser, (unsigned char *)cause);
  return false;
}

/* With yajl waiting for an item after a comma, takes plain numbers and their commas from under it,
 * which leaves it waiting as before. Anything else, sound or not, is left for yajl. */
static bool take_numbers(Json *json, Input *input) {
  while (input_available(input) > SPAN_MAX_DIGITS + 2) {
    uint64_t number;
    const char *end = span_scan_number(input->next, &number), *comma = end + (*end == '\n');
    if (end == input->next || *comma != ',') break;
    input->next = end;
    if (!json->events->number(json, number)) return input_locate(input, input_offset(input));
    input->next = comma + 1;
  }
  return true;
}

static bool parse(Json *json, Input *input) {
  if (!input_require(input, 3, "a JSON value")) return false;
  input_skip_byte_order_mark(input);
  /* yajl lexes an unfinished token again with every chunk, so a long one gets large chunks. */
  for (size_t token_bytes = 0;;) {
    bool is_long = token_bytes > LONG_TOKEN_BYTES;
    if (!input_fill(input, is_long ? INPUT_WINDOW : 1)) return false;
    size_t bytes = input_available(input);
    if (!bytes) break;
    const char *comma = json->in_numbers && !is_long ? memchr(input->next, ',', bytes) : nullptr;
    if (comma) bytes = comma + 1 - input->next;
    uint64_t tokens = json->tokens;
    yajl_status status = yajl_parse(json->parser, (const unsigned char *)input->next, bytes);
    if (status != yajl_status_ok) return fail(json, status);
    input->next += bytes;
    token_bytes = json->tokens == tokens ? token_bytes + bytes : 0;
    if (comma && json->in_numbers && !token_bytes && !take_numbers(json, input)) return false;
    if (token_bytes > MAX_TOKEN_BYTES)
      return input_fail_at(input, input_offset(input) - token_bytes,
                           "a JSON value is longer than the limit of %d MiB",
                           MAX_TOKEN_BYTES >> 20);
  }
  return (json->depth == 0 && yajl_complete_parse(json->parser) == yajl_status_ok) ||
         input_require(input, 1, "a JSON value");
}

bool json_parse(Json *json, Input *input, const JsonEvents *events) {
  *json = (Json){.input = input, .events = events, .parser = yajl_alloc(&callbacks, nullptr, json)};
  if (!json->parser) return error_set(input->error, "out of memory");
  yajl_config(json->parser, yajl_dont_validate_strings, 1); /* dumps hold raw program data */
  yajl_config(json->parser, yajl_allow_multiple_values, (int)events->many_values);
  bool parsed = parse(json, input);
  yajl_free(json->parser);
  return parsed;
}

/* Steps over white space and then the given character, if that comes next. */
static bool step_over(Input *input, char character) {
  while (input_available(input) && isspace((unsigned char)*input->next)) input->next++;
  return input_available(input) && *input->next++ == character;
}

Span json_first_key(const Input *input) {
  Input rest = *input;
  input_skip_byte_order_mark(&rest);
  if (!step_over(&rest, '{') || !step_over(&rest, '"')) return span_of("");
  const char *end = memchr(rest.next, '"', input_available(&rest));
  return (Span){rest.next, end ? end - rest.next : 0};
}
