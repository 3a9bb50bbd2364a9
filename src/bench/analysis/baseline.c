#include "bench/analysis/baseline.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"

enum { NO_MATCH = INT_MAX, MAX_TEXT = PATH_MAX };

typedef struct {
  Key key; /* KEY_PARAMETERS for a parameter */
  char name[64];
  const char *value;
  bool is_default; /* of a parameter: the rows leave it out */
} Baseline;

/* Splits text such as "tree:layout=shuffled,size=64" or "a=1;b=2" into the value of one setting
 * (empty if it is absent) and the rest, less separators. */
static void split_setting(const char *text, const char *name, char *value, char *rest) {
  size_t name_length = strlen(name), used = 0;
  *value = *rest = '\0';
  while (*text && used < MAX_TEXT) {
    int length = (int)strcspn(text, ":,;+");
    if (text[length] == '+' && length > 1 && text[length - 1] == 'e' &&
        strchr("0123456789", text[length - 2]))
      length += 1 + (int)strcspn(text + length + 1, ":,;+"); /* as in 1e+06 */
    if (strncasecmp(text, name, name_length) == 0 && text[name_length] == '=')
      snprintf(value, MAX_TEXT, "%.*s", length - (int)name_length - 1, text + name_length + 1);
    else
      used += snprintf(rest + used, MAX_TEXT - used, "%.*s ", length, text);
    text += length + (text[length] != '\0');
  }
}

static bool values_are_equal(const char *a, const char *b) {
  double x, y;
  Error ignored;
  return strcasecmp(a, b) == 0 || (parse_number(a, -INFINITY, INFINITY, &x, &ignored) &&
                                   parse_number(b, -INFINITY, INFINITY, &y, &ignored) && x == y);
}

static const char *value_of(const Baseline *baseline, const CaseData *data, char *buffer) {
  if (baseline->key != KEY_PARAMETERS) return data->keys[baseline->key];
  char rest[MAX_TEXT];
  split_setting(data->keys[KEY_PARAMETERS], baseline->name, buffer, rest);
  return buffer;
}

static bool has_value(const Baseline *baseline, const CaseData *data) {
  char buffer[MAX_TEXT];
  const char *value = value_of(baseline, data, buffer);
  return baseline->is_default ? !*value : values_are_equal(value, baseline->value);
}

static bool equal_without_setting(const char *a, const char *b, const char *name) {
  char value[MAX_TEXT], rest_a[MAX_TEXT], rest_b[MAX_TEXT];
  split_setting(a, name, value, rest_a);
  split_setting(b, name, value, rest_b);
  return strcmp(rest_a, rest_b) == 0;
}

/* As `serial` does, and a peer that has no threads to ask for. */
static bool runs_only_on_one_thread(const CaseData *data) {
  for (const CaseData *other = data->first_of_graph; other; other = other->next_of_graph)
    if (case_data_threads(other) > 1 && !strcmp(other->keys[KEY_MARKER], data->keys[KEY_MARKER]) &&
        !strcmp(other->keys[KEY_MODE], data->keys[KEY_MODE]))
      return false;
  return true;
}

/* The number of keys in which the two differ because one of them has no say in it. */
static int distance(const Baseline *baseline, const CaseData *data, const CaseData *candidate) {
  int differences = 0;
  bool threads_differ = false;
  for (Key key = 0; key < KEY_COUNT; key++) {
    const char *a = data->keys[key], *b = candidate->keys[key];
    if ((key == baseline->key && key != KEY_PARAMETERS) || strcmp(a, b) == 0) continue;
    if ((key == KEY_WORKLOAD || key == KEY_PARAMETERS) &&
        equal_without_setting(a, b, baseline->name))
      continue;
    bool follows =
        key == KEY_OBJECTS && (baseline->key == KEY_WORKLOAD || baseline->key == KEY_COPIES);
    /* A choice brings its own parameters. */
    follows |= key == KEY_PARAMETERS && baseline->key != key && (strstr(a, b) || strstr(b, a));
    if (key == KEY_THREADS && *a && *b)
      threads_differ = true;
    else if (!follows && ((*a && *b) || key == KEY_PARAMETERS))
      return NO_MATCH;
    differences += key == KEY_PARAMETERS
                       ? 1 + (int)(MAX(strlen(a), strlen(b)) - MIN(strlen(a), strlen(b)))
                       : 1;
  }
  return threads_differ && !runs_only_on_one_thread(candidate) ? NO_MATCH : differences;
}

/* Of equally near ones the first, which has the values that were listed first. */
static const CaseData *nearest(const RunData *run, const Baseline *baseline, const CaseData *data) {
  if (has_value(baseline, data)) return data;
  if (baseline->key != KEY_PARAMETERS && !*data->keys[baseline->key]) return nullptr;
  const CaseData *best = nullptr;
  int least = NO_MATCH;
  bool same_graph = baseline->key >= KEY_MARKER;
  for (const CaseData *other = same_graph ? data->first_of_graph : run->cases[0]; other;
       other = same_graph                           ? other->next_of_graph
               : other->index + 1 < run->case_count ? run->cases[other->index + 1]
                                                    : nullptr) {
    int apart = has_value(baseline, other) ? distance(baseline, data, other) : NO_MATCH;
    if (apart < least) least = apart, best = other;
  }
  return best;
}

static bool parse_baseline(const RunData *run, const char *text, Baseline *baseline, Error *error) {
  size_t length = strcspn(text, "=");
  if (length == 0 || !text[length] || !text[length + 1] || length >= sizeof baseline->name)
    return error_set(error, "expected AXIS=VALUE, such as marker=serial");
  *baseline = (Baseline){.value = text + length + 1};
  memcpy(baseline->name, text, length);
  while (baseline->key < KEY_PARAMETERS &&
         strcasecmp(key_names[baseline->key], baseline->name) != 0)
    baseline->key++;

  const CaseData *with_axis = nullptr, *without_axis = nullptr;
  char buffer[MAX_TEXT];
  for (size_t i = 0; i < run->case_count; i++) {
    if (has_value(baseline, run->cases[i])) return true;
    *(*value_of(baseline, run->cases[i], buffer) ? &with_axis : &without_axis) = run->cases[i];
  }
  if (!with_axis) return error_set(error, "no case has an axis or parameter '%s'", baseline->name);
  /* `run` has checked the baseline that it recorded, so a value that no row shows is the default.
   */
  baseline->is_default = baseline->key == KEY_PARAMETERS && without_axis &&
                         (!strcasecmp(baseline->value, "default") ||
                          !strcasecmp(text, result_folder_fact(run->folders[0], "baseline")));
  return baseline->is_default || error_set(error, "no case has that value; one has %s=%s%s",
                                           baseline->name, value_of(baseline, with_axis, buffer),
                                           baseline->key == KEY_PARAMETERS
                                               ? ", and a parameter's default is called 'default'"
                                               : "");
}

bool baseline_match(const RunData *run, const char *baseline, const CaseData **counterparts,
                    Error *error) {
  Baseline parsed = {};
  if (run->case_count > 0 && !parse_baseline(run, baseline, &parsed, error))
    return error_context(error, "--baseline %s", baseline);
  for (size_t i = 0; i < run->case_count; i++)
    counterparts[i] = nearest(run, &parsed, run->cases[i]);
  return true;
}
