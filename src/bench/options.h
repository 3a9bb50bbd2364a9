/* The options of `run`, which are also the keys of a suite: the axes, their rows' parameters, and
 * the table here. */
#pragma once

#include "bench/analysis/analysis.h"
#include "bench/settings.h"

typedef struct {
  const char *name;
  const char *argument; /* nullptr for a flag */
  const char *summary;
  bool whole_run; /* it cannot differ between the sections of a suite */
  bool repeats;
} Option;

extern const Option options[];
extern const size_t option_count;

enum { DEFAULT_INVOCATIONS = 5 };
constexpr uint64_t DEFAULT_TIMEOUT_NS = 600'000'000'000;

/* nullptr for an axis, a parameter or an unknown name. */
const Option *option_find(const char *name);

/* Adds a setting whose key must be known. A list that is given twice continues; any other key is
 * refused the second time, unless it repeats. */
bool option_set(Settings *settings, const char *key, const char *value, const char *origin,
                Error *error);

/* The texts point into the Settings. */
typedef struct {
  const char *out, *against;
  bool resume, trace, dry_run;
  unsigned shard, shards; /* from 1; 0 without --shard */
  double precision;       /* 0 without --precision */
  uint64_t budget_ns;
  CompareOptions compare;
} RunOptions;

bool run_options_parse(const Settings *settings, RunOptions *run, Error *error);
