/* Writes JSON to a stream through yajl. A nullptr name is for a value outside an object. */
#pragma once

#include <stdio.h>
#include <yajl/yajl_gen.h>

#include "bench/analysis/summary_columns.h"

typedef struct {
  ColumnSink sink; /* makes each column a member of the open object */
  yajl_gen generator;
} JsonWriter;

bool json_writer_open(JsonWriter *json, FILE *file, bool indented, Error *error);
void json_writer_close(JsonWriter *json);

void json_begin_object(JsonWriter *json, const char *name);
void json_end_object(JsonWriter *json);
void json_begin_array(JsonWriter *json, const char *name);
void json_end_array(JsonWriter *json);
void json_text(JsonWriter *json, const char *name, const char *text);
void json_number(JsonWriter *json, const char *name, double number); /* not finite: null */
void json_boolean(JsonWriter *json, const char *name, bool truth);
