#include "bench/baseline.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "bench/axes.h"

static const char *find_axis(const char *name, LeadingColumn *column) {
  for (*column = COLUMN_WORKLOAD; *column < COLUMN_PARAMETERS; ++*column)
    if (strcasecmp(leading_columns[*column], name) == 0) return leading_columns[*column];
  for (size_t i = 0; axes_parameter(i); i++)
    if (strcasecmp(axes_parameter(i)->name, name) == 0) return axes_parameter(i)->name;
  return nullptr;
}

static const char *value_of(const Case *item, LeadingColumn column, const char *name,
                            Quantity *scratch) {
  if (column != COLUMN_PARAMETERS) return case_column(item, column, scratch);
  *scratch = (Quantity){};
  for (unsigned i = 0; i < item->given_count; i++)
    if (strcmp(item->given[i].parameter->name, name) == 0)
      snprintf(scratch->text, sizeof scratch->text, "%.15g", item->given[i].value);
  return scratch->text;
}

static bool same_value(const char *value, const char *typed) {
  Error ignored;
  double number, typed_number;
  return strcasecmp(value, typed) == 0 ||
         (parse_number(value, -INFINITY, INFINITY, &number, &ignored) &&
          parse_number(typed, -INFINITY, INFINITY, &typed_number, &ignored) &&
          number == typed_number);
}

static bool parse(const char *text, const CaseList *cases, Baseline *baseline, Error *error) {
  char typed_name[64];
  int start = 0;
  if (sscanf(text, "%63[^= ] = %n", typed_name, &start) != 1 || !start || !text[start])
    return error_set(error, "'%.200s' is not AXIS=VALUE, such as marker=chase-lev", text);
  const char *name = find_axis(typed_name, &baseline->column);
  if (!name) {
    error_set(error, "unknown axis '%s'; choose from", typed_name);
    for (LeadingColumn column = COLUMN_WORKLOAD; column < COLUMN_PARAMETERS; column++)
      error_append(error, " %s,", leading_columns[column]);
    return error_append(error, " or a parameter");
  }
  bool has_other = false;
  for (size_t i = 0; i < cases->count; i++) {
    Quantity scratch;
    const char *value = value_of(&cases->items[i], baseline->column, name, &scratch);
    if (same_value(value, text + start))
      snprintf(baseline->text, sizeof baseline->text, "%s=%s", name, value);
    else
      has_other |= *value != '\0';
  }
  if (!*baseline->text) return error_set(error, "no case has %s=%.200s", name, text + start);
  return has_other ||
         error_set(error, "no case has another %s to compare with %.200s", name, text + start);
}

bool baseline_parse(const Setting *setting, const CaseList *cases, Baseline *baseline,
                    Error *error) {
  *baseline = (Baseline){};
  return !setting || parse(setting->value, cases, baseline, error) || setting_blame(setting, error);
}
