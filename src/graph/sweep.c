#include "graph/sweep.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/allocate.h"
#include "base/units.h"

/* One value, or a range of whole numbers. */
typedef struct {
  const char *text; /* nullptr for a range */
  const Layout *layout;
  uint64_t first, count;
} Span;

/* A `key=value` of the text. */
typedef struct {
  size_t part, key;
  Span *spans;
  uint64_t count, chosen; /* among the values of all its spans */
} Setting;

typedef struct {
  SweepPoint point;
  Setting settings[RECIPE_MAX_PARTS * PART_MAX_KEYS];
  size_t setting_count;
  Span *free_span;
} Sweep;

static char *trim(char *text) {
  while (isspace((unsigned char)*text)) text++;
  for (char *end = strchr(text, '\0'); end > text && isspace((unsigned char)end[-1]);)
    *--end = '\0';
  return text;
}

static const ShapeKey *key_at(const Part *part, size_t key) {
  return key < COMMON_KEYS ? &shape_common_keys[key] : &part->shape->keys[key - COMMON_KEYS];
}

static bool find_key(const Part *part, const char *name, size_t *key, Error *error) {
  for (*key = 0; key_at(part, *key)->name; ++*key)
    if (strcasecmp(key_at(part, *key)->name, name) == 0) return true;
  error_set(error, "unknown key '%.200s' for %s; choose from", name, part->shape->choice.name);
  for (size_t i = 0; i < *key; i++)
    error_append(error, "%s %s", i ? "," : "", key_at(part, i)->name);
  return false;
}

static bool parse_value(const ShapeKey *key, const char *text, uint64_t *value, Error *error) {
  if (!key->fractional) return parse_count(text, key->min, key->max, value, error);
  double number;
  if (!parse_number(text, (double)key->min, (double)key->max, &number, error)) return false;
  *value = (uint64_t)llround(number * SHAPE_ONE);
  return true;
}

static bool parse_span(const ShapeKey *key, char *text, Span *span, Error *error) {
  *span = (Span){.text = text, .count = 1};
  if (key == &shape_common_keys[KEY_LAYOUT]) {
    span->layout = choice_find(&layouts, text, error);
    return span->layout != nullptr;
  }
  char *dots = strstr(text, "..");
  if (!dots) return parse_value(key, text, &span->first, error);
  *dots = '\0';
  uint64_t last;
  if (!parse_count(trim(text), key->min, key->max, &span->first, error) ||
      !parse_count(trim(dots + 2), span->first, key->max, &last, error))
    return error_context(error, "in a range");
  span->text = nullptr;
  span->count = last - span->first + 1;
  return true;
}

static bool parse_setting(Sweep *sweep, size_t part_index, char *text, Error *error) {
  const Part *part = &sweep->point.recipe.parts[part_index];
  Setting setting = {.part = part_index, .spans = sweep->free_span};
  if (!find_key(part, trim(strsep(&text, "=")), &setting.key, error)) {
    if (!text) error_append(error, "; write key=value, and a sweep as key=1/2");
    return false;
  }
  const ShapeKey *key = key_at(part, setting.key);
  if (!text) return error_set(error, "%s needs a value: write %s=VALUE", key->name, key->name);
  for (size_t i = 0; i < sweep->setting_count; i++)
    if (sweep->settings[i].part == part_index && sweep->settings[i].key == setting.key)
      return error_set(error, "%s is given twice; write a sweep as %s=A/B", key->name, key->name);
  while (text) {
    Span *span = sweep->free_span++;
    if (!parse_span(key, trim(strsep(&text, "/")), span, error))
      return error_context(error, "%s", key->name);
    setting.count = MIN(setting.count + span->count, SWEEP_MAX_RECIPES + 1);
  }
  sweep->settings[sweep->setting_count++] = setting;
  return true;
}

static bool parse_part(Sweep *sweep, char *text, Error *error) {
  Recipe *recipe = &sweep->point.recipe;
  if (recipe->count == RECIPE_MAX_PARTS)
    return error_set(error, "more than %d shapes are joined", RECIPE_MAX_PARTS);
  size_t index = recipe->count++;
  Part *part = &recipe->parts[index];
  part->shape = choice_find(&shapes, trim(strsep(&text, ":")), error);
  if (!part->shape) return false;
  for (size_t i = 0; key_at(part, i)->name; i++) {
    const ShapeKey *key = key_at(part, i);
    if (i != KEY_LAYOUT && key->preset && !parse_value(key, key->preset, &part->values[i], error))
      return false;
  }
  while (text) {
    char *setting = trim(strsep(&text, ","));
    if (*setting && !parse_setting(sweep, index, setting, error)) return false;
  }
  return true;
}

/* Cuts off the text up to a `+`, other than the one in a number such as 1e+06. */
static char *next_part(char **text) {
  char *part = *text, *plus = strchr(part, '+');
  while (plus && isdigit((unsigned char)plus[1])) plus = strchr(plus + 1, '+');
  if (plus) *plus++ = '\0';
  *text = plus;
  return part;
}

/* Stores the setting's chosen value in its part, and returns the value as text. */
static const char *apply(const Setting *setting, Part *part, Quantity *digits) {
  const Span *span = setting->spans;
  uint64_t offset = setting->chosen;
  for (; offset >= span->count; span++) offset -= span->count;
  uint64_t value = span->first + offset;
  if (span->layout) part->layout = span->layout;
  bool scales = !span->text && key_at(part, setting->key)->fractional;
  part->values[setting->key] = scales ? value * SHAPE_ONE : value;
  snprintf(digits->text, sizeof digits->text, "%" PRIu64, value);
  return span->text ? span->text : digits->text;
}

/* The first setting that sweeps this key, or nullptr. */
static const Setting *first_swept(const Sweep *sweep, size_t key) {
  for (size_t i = 0; i < sweep->setting_count; i++)
    if (sweep->settings[i].key == key && sweep->settings[i].count > 1) return &sweep->settings[i];
  return nullptr;
}

/* Applies the chosen values, and writes them out less two settings, which may be nullptr. */
static void resolve(Sweep *sweep, const Setting *omitted, const Setting *also_omitted, char *text) {
  const Setting *setting = sweep->settings, *end = setting + sweep->setting_count;
  for (size_t i = 0; i < sweep->point.recipe.count; i++) {
    Part *part = &sweep->point.recipe.parts[i];
    text += sprintf(text, "%s%s", i ? "+" : "", part->shape->choice.name);
    for (char separator = ':'; setting < end && setting->part == i; setting++) {
      Quantity digits;
      const char *value = apply(setting, part, &digits);
      if (setting == omitted || setting == also_omitted) continue;
      text += sprintf(text, "%c%s=%s", separator, key_at(part, setting->key)->name, value);
      separator = ',';
    }
  }
}

static bool visit_points(Sweep *sweep, size_t typed_bytes, SweepVisitor *visit, void *context,
                         Error *error) {
  uint64_t points = 1;
  for (size_t i = 0; i < sweep->setting_count; i++) {
    points *= sweep->settings[i].count;
    if (points > SWEEP_MAX_RECIPES)
      return error_set(error, "the sweeps make more than %d workloads", SWEEP_MAX_RECIPES);
  }
  /* Only a range's value can be longer than what was typed. */
  size_t bytes = typed_bytes + sweep->setting_count * sizeof(Quantity);
  char *text = allocate(2, bytes, error);
  if (!text) return false;
  const Setting *objects = first_swept(sweep, KEY_OBJECTS), *seed = first_swept(sweep, KEY_SEED);
  bool visited = true;
  for (uint64_t point = 0; visited && point < points; point++) {
    for (uint64_t i = sweep->setting_count, rest = point; i-- > 0; rest /= sweep->settings[i].count)
      sweep->settings[i].chosen = rest % sweep->settings[i].count;
    resolve(sweep, nullptr, nullptr, text);
    resolve(sweep, objects, seed, text + bytes);
    sweep->point.text = text;
    sweep->point.series = text + bytes;
    sweep->point.seed = sweep->point.recipe.parts[seed ? seed->part : 0].values[KEY_SEED];
    visited = visit(&sweep->point, context, error);
  }
  free(text);
  return visited;
}

bool sweep_visit(const char *text, SweepVisitor *visit, void *context, Error *error) {
  size_t bytes = strlen(text) + 1;
  Sweep *sweep = allocate(1, sizeof *sweep, error);
  Span *spans = allocate(bytes, sizeof *spans, error);
  char *copy = allocate_text(error, "%s", text);
  bool valid = sweep && spans && copy;
  if (valid) sweep->free_span = spans;
  for (char *rest = copy; valid && rest;) valid = parse_part(sweep, next_part(&rest), error);
  valid = valid && visit_points(sweep, bytes, visit, context, error);
  free(sweep);
  free(spans);
  free(copy);
  return valid;
}
