#include "bench/settings.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "base/units.h"

bool settings_add(Settings *settings, const char *key, const char *value, const char *origin,
                  Error *error) {
  if (!array_reserve(&settings->items, &settings->capacity, settings->count + 1, sizeof(Setting),
                     error))
    return false;
  /* One block holds the three texts. */
  char *block = allocate_text(error, "%s%c%s%c%s", key, 0, value, 0, origin);
  if (!block) return false;
  char *second = block + strlen(key) + 1;
  settings->items[settings->count++] = (Setting){block, second, second + strlen(value) + 1};
  return true;
}

void settings_free(Settings *settings) {
  for (size_t i = 0; i < settings->count; i++) free(settings->items[i].key);
  free(settings->items);
  *settings = (Settings){};
}

const Setting *settings_find(const Settings *settings, const char *key) {
  for (; settings; settings = settings->defaults)
    for (size_t i = 0; i < settings->count; i++)
      if (strcmp(settings->items[i].key, key) == 0) return &settings->items[i];
  return nullptr;
}

bool setting_blame(const Setting *setting, Error *error) {
  return error_context(error, "%s", setting->origin);
}

static bool refuse(const Setting *setting, const char *expected, Error *error) {
  error_set(error, "'%.200s' is not %s", setting->value, expected);
  return setting_blame(setting, error);
}

bool settings_count(const Settings *settings, const char *key, unsigned max, unsigned *count,
                    Error *error) {
  const Setting *setting = settings_find(settings, key);
  uint64_t parsed;
  if (!setting) return true;
  if (!parse_count(setting->value, 1, max, &parsed, error)) return setting_blame(setting, error);
  *count = (unsigned)parsed;
  return true;
}

bool settings_flag(const Settings *settings, const char *key, bool *flag, Error *error) {
  static const char *const words[] = {"no", "yes", "false", "true", "off", "on", "0", "1"};
  const Setting *setting = settings_find(settings, key);
  if (!setting) return true;
  for (size_t i = 0; i < COUNT_OF(words); i++) {
    if (strcasecmp(words[i], setting->value) != 0) continue;
    *flag = i % 2;
    return true;
  }
  return refuse(setting, "yes or no", error);
}

bool settings_fraction(const Settings *settings, const char *key, double *fraction, Error *error) {
  const Setting *setting = settings_find(settings, key);
  if (!setting) return true;
  if (parse_number(setting->value, 0, 1, fraction, error) && *fraction > 0 && *fraction < 1)
    return true;
  return refuse(setting, "between 0% and 100%; write, say, 2% or 0.02", error);
}

bool settings_duration(const Settings *settings, const char *key, uint64_t *nanoseconds,
                       Error *error) {
  static const struct {
    const char *name;
    double nanoseconds;
  } units[] = {{"", 1e9}, {"s", 1e9}, {"ms", 1e6}, {"m", 60e9}, {"min", 60e9}, {"h", 3600e9}};
  const Setting *setting = settings_find(settings, key);
  if (!setting) return true;
  char *unit;
  double amount = strtod(setting->value, &unit);
  unit += strspn(unit, " ");
  for (size_t i = 0; i < COUNT_OF(units); i++) {
    double total = amount * units[i].nanoseconds;
    if (strcasecmp(units[i].name, unit) != 0 || !(total >= 1 && total <= 1e18)) continue;
    *nanoseconds = (uint64_t)total;
    return true;
  }
  return refuse(setting, "a time, such as 500ms, 90s, 10m or 2h", error);
}
