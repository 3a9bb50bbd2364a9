/* Keys and values as they were typed, on the command line or in a suite. */
#pragma once

#include "base/common.h"
#include "base/error.h"

typedef struct {
  char *key, *value;
  char *origin; /* for messages: "--threads", or "race.ini:12: threads" */
} Setting;

typedef struct Settings {
  Setting *items;
  size_t count, capacity;
  const struct Settings *defaults; /* for keys that are not set here; not owned */
} Settings;

bool settings_add(Settings *settings, const char *key, const char *value, const char *origin,
                  Error *error);
void settings_free(Settings *settings);

/* The first setting of the key, here or else in the defaults. nullptr when there is none. */
const Setting *settings_find(const Settings *settings, const char *key);

/* Puts where the setting was typed in front of the error. Returns false. */
bool setting_blame(const Setting *setting, Error *error);

/* These leave the result as it is when the key is not set. */
bool settings_count(const Settings *settings, const char *key, unsigned max, unsigned *count,
                    Error *error);
bool settings_flag(const Settings *settings, const char *key, bool *flag, Error *error);
/* Such as 2% or 0.02. */
bool settings_fraction(const Settings *settings, const char *key, double *fraction, Error *error);
/* Such as 90, 90s, 500ms, 10m or 2h. */
bool settings_duration(const Settings *settings, const char *key, uint64_t *nanoseconds,
                       Error *error);
