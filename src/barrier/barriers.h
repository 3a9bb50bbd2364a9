/* The table of barriers. */
#pragma once

#include "base/choice.h"

typedef struct Barrier {
  Choice choice;
} Barrier;

extern const ChoiceTable barriers;
