#include "bench/analysis/json_writer.h"

#include <string.h>

static void print(void *file, const char *text, size_t length) { fwrite(text, 1, length, file); }

static void text_column(ColumnSink *sink, const char *name, const char *text) {
  json_text((JsonWriter *)sink, name, text);
}

static void number_column(ColumnSink *sink, const char *name, double number) {
  json_number((JsonWriter *)sink, name, number);
}

bool json_writer_open(JsonWriter *json, FILE *file, bool indented, Error *error) {
  *json = (JsonWriter){{text_column, number_column}, yajl_gen_alloc(nullptr)};
  if (!json->generator) return error_set(error, "out of memory");
  yajl_gen_config(json->generator, yajl_gen_print_callback, print, file);
  yajl_gen_config(json->generator, yajl_gen_beautify, indented);
  return true;
}

void json_writer_close(JsonWriter *json) { yajl_gen_free(json->generator); }

static yajl_gen named(JsonWriter *json, const char *name) {
  if (name) yajl_gen_string(json->generator, (const unsigned char *)name, strlen(name));
  return json->generator;
}

void json_begin_object(JsonWriter *json, const char *name) { yajl_gen_map_open(named(json, name)); }
void json_end_object(JsonWriter *json) { yajl_gen_map_close(json->generator); }
void json_begin_array(JsonWriter *json, const char *name) {
  yajl_gen_array_open(named(json, name));
}
void json_end_array(JsonWriter *json) { yajl_gen_array_close(json->generator); }

void json_text(JsonWriter *json, const char *name, const char *text) {
  yajl_gen_string(named(json, name), (const unsigned char *)text, strlen(text));
}

void json_number(JsonWriter *json, const char *name, double number) {
  char text[32]; /* yajl's own doubles have twenty digits */
  if (isfinite(number))
    yajl_gen_number(named(json, name), text, snprintf(text, sizeof text, "%.12g", number));
  else
    yajl_gen_null(named(json, name));
}

void json_boolean(JsonWriter *json, const char *name, bool truth) {
  yajl_gen_bool(named(json, name), truth);
}
