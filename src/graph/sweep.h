/* The text `SHAPE[:key=value,...]+...`, in which a value may be a sweep: `1m/8m`, `1..10` or a
 * mix. */
#pragma once

#include "graph/recipe.h"

enum { SWEEP_MAX_RECIPES = 100000 };

/* One combination of the swept values. The strings last until the visitor returns. */
typedef struct {
  Recipe recipe;
  const char *text, *series; /* as in Workload */
  uint64_t seed;             /* the first that is swept, or else the first part's */
} SweepPoint;

typedef bool SweepVisitor(const SweepPoint *point, void *context, Error *error);

/* Visits every combination, the last key changing fastest, and stops at the first failure. */
bool sweep_visit(const char *text, SweepVisitor *visit, void *context, Error *error);
