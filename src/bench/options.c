#include "bench/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/axes.h"

const Option options[] = {
    {"invocations", "N", "Fresh processes for each case (default 5)"},
    {"cycles", "N", "Timed cycles in each invocation, after one warm-up (default: the mode's)"},
    {"timeout", "TIME", "The longest that an invocation may take, such as 90s (default 10m)"},
    {"root", "NAME,...", "The roots of an edge list or a matrix"},
    {"peer", "NAME=COMMAND", "Race a runtime of your own as the marker NAME; may be repeated",
     .repeats = true},
    {"out", "DIR", "The result folder (default: a new one under results/)", true},
    {"resume", nullptr, "Continue the same command's run in --out", true},
    {"shard", "I/N", "Run the Ith of N parts, counted from 1", true},
    {"precision", "PERCENT", "Add invocations until every interval is this tight, such as 2%",
     true},
    {"budget", "TIME", "The most time that --precision adds to the run (default 5m)", true},
    {"baseline", "AXIS=VALUE", "Give ratios and verdicts against the cases with this value", true},
    {"against", "PROGRAM", "Interleave this build with another, and give verdicts", true},
    {"threshold", "PERCENT", "The smallest change that a verdict counts (default 5%)", true},
    {"strict", nullptr, "Exit with 1 on an inconclusive verdict too", true},
    {"trace", nullptr, "Write each thread's timeline to trace.json, for Perfetto", true},
    {"dry-run", nullptr, "Check everything and list the cases, but measure nothing", true},
};

const size_t option_count = COUNT_OF(options);

constexpr uint64_t default_budget_ns = 300'000'000'000;

const Option *option_find(const char *name) {
  for (const Option *option = options; option < options + option_count; option++)
    if (strcmp(option->name, name) == 0) return option;
  return nullptr;
}

/* The axes, then the parameters; nullptr past the last. */
static const char *list_key(size_t index) {
  if (index < axis_count) return axis_name(&axes[index]);
  const Parameter *parameter = axes_parameter(index - axis_count);
  return parameter ? parameter->name : nullptr;
}

/* The index of its first appearance, or SIZE_MAX. */
static size_t list_key_index(const char *key) {
  for (size_t i = 0; list_key(i); i++)
    if (strcmp(list_key(i), key) == 0) return i;
  return SIZE_MAX;
}

static bool refuse_key(const char *origin, Error *error) {
  error_set(error, "%s: unknown key; choose from workload", origin);
  for (size_t i = 0; i < option_count; i++) error_append(error, ", %s", options[i].name);
  for (size_t i = 0; list_key(i); i++)
    if (list_key_index(list_key(i)) == i) error_append(error, ", %s", list_key(i));
  return false;
}

static bool continue_list(Settings *settings, size_t index, const char *more, Error *error) {
  Setting old = settings->items[index];
  char *joined = allocate_text(error, "%s,%s", old.value, more);
  bool added = joined && settings_add(settings, old.key, joined, old.origin, error);
  free(joined);
  if (!added) return false;
  settings->items[index] = settings->items[--settings->count];
  free(old.key);
  return true;
}

bool option_set(Settings *settings, const char *key, const char *value, const char *origin,
                Error *error) {
  const Option *option = option_find(key);
  if (!option && list_key_index(key) == SIZE_MAX) return refuse_key(origin, error);
  if (!*value) return error_set(error, "%s: needs a value", origin);
  for (size_t i = 0; i < settings->count; i++) {
    const Setting *earlier = &settings->items[i];
    if (strcmp(earlier->key, key) != 0) continue;
    if (!option) return continue_list(settings, i, value, error);
    if (strcmp(earlier->value, value) == 0) return true;
    if (!option->repeats)
      return error_set(error, "%s: given twice, as '%.200s' and '%.200s'", origin, earlier->value,
                       value);
  }
  return settings_add(settings, key, value, origin, error);
}

static bool parse_shard(const Setting *setting, RunOptions *run, Error *error) {
  char part[32], parts[32];
  uint64_t shard, shards;
  int length = 0;
  if (!setting) return true;
  if (sscanf(setting->value, "%31[0-9] / %31[0-9]%n", part, parts, &length) != 2 ||
      setting->value[length] || !parse_count(parts, 1, MAX_CASES, &shards, error) ||
      !parse_count(part, 1, shards, &shard, error)) {
    error_set(error, "'%.200s' is not I/N with I from 1 to N, such as 1/3", setting->value);
    return setting_blame(setting, error);
  }
  run->shard = (unsigned)shard;
  run->shards = (unsigned)shards;
  return true;
}

static const char *text_of(const Settings *settings, const char *key) {
  const Setting *setting = settings_find(settings, key);
  return setting ? setting->value : nullptr;
}

bool run_options_parse(const Settings *settings, RunOptions *run, Error *error) {
  *run = (RunOptions){.out = text_of(settings, "out"),
                      .against = text_of(settings, "against"),
                      .budget_ns = default_budget_ns,
                      .compare = {.threshold = DEFAULT_THRESHOLD}};
  return settings_flag(settings, "resume", &run->resume, error) &&
         settings_flag(settings, "trace", &run->trace, error) &&
         settings_flag(settings, "dry-run", &run->dry_run, error) &&
         settings_flag(settings, "strict", &run->compare.strict, error) &&
         settings_fraction(settings, "threshold", &run->compare.threshold, error) &&
         settings_fraction(settings, "precision", &run->precision, error) &&
         settings_duration(settings, "budget", &run->budget_ns, error) &&
         parse_shard(settings_find(settings, "shard"), run, error) &&
         (run->out || !run->resume ||
          error_set(error, "--resume: name the folder to continue with --out"));
}
