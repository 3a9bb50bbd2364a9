/* How a run tells the user what is happening, without printing anything itself. */
#pragma once

#include "base/common.h"

typedef struct {
  /* One line that the user must see. */
  __attribute__((format(printf, 1, 2))) void (*notice)(const char *format, ...);
  /* Before each step: the estimated fraction of this run's work that is done, and what is next. */
  void (*progress)(double fraction, const char *label);
} Observer;
