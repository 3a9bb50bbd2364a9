/* --baseline AXIS=VALUE, checked against the cases before any of them runs. */
#pragma once

#include "bench/case.h"
#include "bench/settings.h"

typedef struct {
  char text[1024];      /* spelled as the result files spell it; empty when there is none */
  LeadingColumn column; /* COLUMN_PARAMETERS for a parameter */
} Baseline;

/* `setting` may be nullptr. Some case must have the value, and some case another. */
bool baseline_parse(const Setting *setting, const CaseList *cases, Baseline *baseline,
                    Error *error);
