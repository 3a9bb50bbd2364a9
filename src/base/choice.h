/* Choices are rows. A marker, shape, barrier or other choice is a struct that starts with a Choice,
 * listed in a ChoiceTable; options, `list`, --help and the result files are derived from the
 * tables.
 */
#pragma once

#include "base/common.h"
#include "base/error.h"

/* A number that belongs to a choice. It becomes the sweepable option --NAME of `run`, which stores
 * the case's value here, in the invocation's own process, before anything is built. */
typedef struct {
  const char *name, *summary;
  double value; /* initially the default */
  double min, max;
  bool whole; /* fractions are refused */
} Parameter;

/* An event count that belongs to a choice. It gets a row per cycle in counters.csv. */
typedef struct {
  const char *name, *summary;
  struct {
    alignas(CACHE_LINE) uint64_t count;
  } threads[MAX_THREADS];
} Counter;

typedef struct {
  const char *name, *summary;
  Parameter *const *parameters; /* nullptr, or a nullptr-terminated list */
  Counter *const *counters;     /* likewise */
} Choice;

typedef struct {
  const char *kind;          /* "marker", for messages */
  const Choice *const *rows; /* nullptr-terminated; the first is the default */
} ChoiceTable;

/* The row with this name in any letter case, as the struct that starts with it. Otherwise nullptr,
 * and the error lists the valid names. */
const void *choice_find(const ChoiceTable *table, const char *name, Error *error);

/* Each thread adds under its own index, so counting takes no atomic. */
static inline void counter_add(Counter *counter, unsigned thread, uint64_t amount) {
  counter->threads[thread].count += amount;
}

/* Returns the total and starts again from zero. No thread may be adding. */
uint64_t counter_take(Counter *counter);
