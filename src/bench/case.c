#include "bench/case.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/allocate.h"
#include "bench/text.h"

bool case_list_add(CaseList *list, const Case *item, Error *error) {
  if (list->count == MAX_CASES)
    return error_set(error, "the axes and workloads multiply to more than %d cases", MAX_CASES);
  if (!array_reserve(&list->items, &list->capacity, list->count + 1, sizeof(Case), error))
    return false;
  list->items[list->count] = *item;
  list->items[list->count].order = list->count;
  list->count++;
  return true;
}

void case_list_free(CaseList *list) {
  for (size_t i = 0; i < list->count; i++) {
    free(list->items[i].key);
    free(list->items[i].parameters);
  }
  free(list->items);
  *list = (CaseList){};
}

static const void *row_of(const Case *item, LeadingColumn column) { return item->axis[column].row; }

const Marker *case_marker(const Case *item) {
  for (const Choice *const *row = markers.rows; *row; row++)
    if (*row == row_of(item, COLUMN_MARKER)) return row_of(item, COLUMN_MARKER);
  return nullptr;
}

const Peer *case_peer(const Case *item) {
  return case_marker(item) ? nullptr : row_of(item, COLUMN_MARKER);
}

const Mode *case_mode(const Case *item) { return row_of(item, COLUMN_MODE); }

unsigned case_marker_threads(const Case *item) {
  const Peer *peer = case_peer(item);
  unsigned threads = item->axis[COLUMN_THREADS].number;
  if (!case_mode(item)->has_marker_threads) return 0;
  return peer ? MIN(threads, peer->max_threads) : threads;
}

unsigned case_mutator_threads(const Case *item) {
  return item->axis[COLUMN_MUTATORS].applies ? item->axis[COLUMN_MUTATORS].number : 0;
}

static char *parameters_column(const Case *item, Error *error) {
  Text text;
  if (!text_open(&text, error)) return nullptr;
  const char *separator = "";
  for (const ParameterValue *given = item->given; given < item->given + item->given_count;
       given++) {
    if (given->value == given->parameter->value) continue;
    fprintf(text.stream, "%s%s=%.15g", separator, given->parameter->name, given->value);
    separator = ";";
  }
  return text_close(&text, error);
}

bool case_name(Case *item, Error *error) {
  Text key;
  item->parameters = parameters_column(item, error);
  if (!item->parameters || !text_open(&key, error)) return false;
  fputs(item->source->name, key.stream);
  for (LeadingColumn column = COLUMN_LAYOUT; column < LEADING_COLUMNS; column++) {
    Quantity scratch;
    const char *value = case_column(item, column, &scratch);
    if (value == scratch.text)
      fprintf(key.stream, " %s=%s", leading_columns[column], value);
    else if (*value)
      fprintf(key.stream, " %s", value);
  }
  item->key = text_close(&key, error);
  return item->key;
}

static const char *number_text(uint64_t number, Quantity *scratch) {
  snprintf(scratch->text, sizeof scratch->text, "%" PRIu64, number);
  return scratch->text;
}

const char *case_column(const Case *item, LeadingColumn column, Quantity *scratch) {
  const AxisValue *value = &item->axis[column];
  switch (column) {
    case COLUMN_CASE:
      return item->key;
    case COLUMN_WORKLOAD:
      return item->source->series;
    case COLUMN_OBJECTS:
      return number_text(item->objects, scratch);
    case COLUMN_SEED:
      return item->source->is_file ? "" : number_text(item->source->seed, scratch);
    case COLUMN_PARAMETERS:
      return item->parameters;
    case COLUMN_THREADS: /* a serial marker has its one thread, which speed-ups are taken against */
      return case_mode(item)->has_marker_threads ? number_text(value->number, scratch) : "";
    default:
      return !value->applies ? ""
             : value->row    ? value->row->name
                             : number_text(value->number, scratch);
  }
}

bool case_shares_graph(const Case *item, const Case *other) {
  return item->source == other->source &&
         row_of(item, COLUMN_LAYOUT) == row_of(other, COLUMN_LAYOUT) &&
         item->axis[COLUMN_COPIES].number == other->axis[COLUMN_COPIES].number;
}

Invocation case_invocation(const Case *item, const Topology *topology) {
  return (Invocation){
      .topology = topology,
      .numa = row_of(item, COLUMN_NUMA),
      .heap = {.allocator = row_of(item, COLUMN_ALLOCATOR), .pages = row_of(item, COLUMN_PAGES)},
      .mark = {.marker = case_marker(item),
               .threads = item->axis[COLUMN_THREADS].number,
               .termination = row_of(item, COLUMN_TERMINATION),
               .steal = row_of(item, COLUMN_STEAL),
               .prefetch = item->axis[COLUMN_PREFETCH].number,
               .pinning = row_of(item, COLUMN_PIN)},
      .cycles = item->cycles,
      .barrier = row_of(item, COLUMN_BARRIER),
      .program = row_of(item, COLUMN_MUTATOR),
      .mutators = case_mutator_threads(item),
  };
}

void case_swap_parameters(Case *item) {
  for (ParameterValue *given = item->given; given < item->given + item->given_count; given++) {
    double value = given->value;
    given->value = given->parameter->value;
    given->parameter->value = value;
  }
}
