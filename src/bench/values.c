#include "bench/values.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

/* What a list's words may be. */
typedef struct {
  const Axis *rows; /* nullptr for numbers */
  const PeerRows *own_peers;
  double min, max;
  bool whole;
  unsigned all; /* 0 where the word `all` is no number */
} Domain;

static bool contains(const Values *values, Value value) {
  for (size_t i = 0; i < values->count; i++)
    if (values->items[i].row == value.row && values->items[i].number == value.number) return true;
  return false;
}

static bool add(Values *values, Value value, Error *error) {
  if (contains(values, value)) return true;
  if (values->count == MAX_VALUES) return error_set(error, "more than %d values", MAX_VALUES);
  values->items[values->count++] = value;
  return true;
}

/* The built-in rows, then the user's peers; nullptr past the last. */
static const Choice *domain_row(const Domain *domain, size_t index) {
  size_t built_in = 0;
  while (axis_row(domain->rows, built_in)) built_in++;
  if (index < built_in) return axis_row(domain->rows, index);
  bool is_peer = domain->own_peers && index - built_in < domain->own_peers->count;
  return is_peer ? domain->own_peers->rows[index - built_in] : nullptr;
}

static bool add_row(const Domain *domain, const char *word, Values *values, Error *error) {
  const Choice *rows[MAX_VALUES + 1] = {};
  for (size_t i = 0; i < MAX_VALUES && domain_row(domain, i); i++) rows[i] = domain_row(domain, i);
  const Choice *row = choice_find(&(ChoiceTable){domain->rows->tables[0]->kind, rows}, word, error);
  return row && add(values, (Value){row}, error);
}

static bool parse_one(const Domain *domain, const char *word, double *number, Error *error) {
  uint64_t count = domain->all;
  if (!domain->whole) return parse_number(word, domain->min, domain->max, number, error);
  bool is_all = domain->all && strcasecmp(word, "all") == 0;
  if (!is_all && !parse_count(word, (uint64_t)fmax(domain->min, 0),
                              (uint64_t)fmin(domain->max, 0x1p53), &count, error))
    return false;
  *number = (double)count;
  return true;
}

static bool add_numbers(const Domain *domain, char *word, Values *values, Error *error) {
  char *dots = domain->whole ? strstr(word, "..") : nullptr;
  double first, last;
  if (dots) *dots = '\0';
  if (!parse_one(domain, word, &first, error) ||
      !parse_one(domain, dots ? dots + 2 : word, &last, error))
    return false;
  if (last < first) return error_set(error, "the range %g..%g runs backwards", first, last);
  for (uint64_t step = 0; step <= (uint64_t)(last - first); step++)
    if (!add(values, (Value){.number = first + (double)step}, error)) return false;
  return true;
}

static bool parse_list(const Domain *domain, const Setting *setting, Values *values, Error *error) {
  static const char separators[] = ",; \t";
  char *copy = allocate_text(error, "%s", setting->value), *rest;
  if (!copy) return false;
  bool parsed = true;
  for (char *word = strtok_r(copy, separators, &rest); parsed && word;
       word = strtok_r(nullptr, separators, &rest))
    parsed = domain->rows ? add_row(domain, word, values, error)
                          : add_numbers(domain, word, values, error);
  free(copy);
  return (parsed && (values->count || error_set(error, "needs a value"))) ||
         setting_blame(setting, error);
}

static bool baseline_is_own_peer(const Settings *settings, const PeerRows *own_peers) {
  const Setting *baseline = settings_find(settings, "baseline");
  const char *equals = baseline ? strchr(baseline->value, '=') : nullptr;
  return equals && peer_rows_find(own_peers, equals + 1 + strspn(equals + 1, " "));
}

/* A user's peers all join the race, unless the list of markers picks among them. */
static bool add_own_peers(const PeerRows *own_peers, Values *values, Error *error) {
  for (size_t i = 0; i < own_peers->count; i++)
    if (contains(values, (Value){own_peers->rows[i]})) return true;
  for (size_t i = 0; i < own_peers->count; i++)
    if (!add(values, (Value){own_peers->rows[i]}, error)) return false;
  return true;
}

static void add_defaults(const Axis *axis, unsigned free_cpus, Values *values) {
  Value last = {axis_row(axis, 0), axis->usual};
  if (axis->column == COLUMN_THREADS) {
    for (unsigned threads = 1; threads < free_cpus; threads *= 2)
      values->items[values->count++] = (Value){.number = threads};
    last.number = free_cpus;
  }
  values->items[values->count++] = last;
}

bool values_of_axis(const Axis *axis, const Settings *settings, const PeerRows *own_peers,
                    unsigned free_cpus, Values *values, Error *error) {
  const Setting *setting = settings_find(settings, axis_name(axis));
  bool is_marker = axis->column == COLUMN_MARKER;
  Domain domain = {.rows = axis->tables[0] ? axis : nullptr,
                   .own_peers = is_marker ? own_peers : nullptr,
                   .min = axis->min,
                   .max = axis->max,
                   .whole = true,
                   .all = axis->column == COLUMN_THREADS ? free_cpus : 0};
  values->count = 0;
  if (setting && !parse_list(&domain, setting, values, error)) return false;
  /* Two builds of a runtime are compared with each other, and the default marker stays out. */
  if (!setting && !(is_marker && own_peers->count > 1 && baseline_is_own_peer(settings, own_peers)))
    add_defaults(axis, free_cpus, values);
  return !is_marker || add_own_peers(own_peers, values, error);
}

bool values_of_parameter(const Parameter *parameter, const Settings *settings, Values *values,
                         Error *error) {
  const Setting *setting = settings_find(settings, parameter->name);
  Domain domain = {.min = parameter->min, .max = parameter->max, .whole = parameter->whole};
  values->count = 0;
  return !setting || parse_list(&domain, setting, values, error);
}
