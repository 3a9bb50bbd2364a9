/* --baseline AXIS=VALUE: finds, for a case, the one that differs from it only in having that value.
 */
#pragma once

#include "bench/analysis/run_data.h"

/* counterparts[i] becomes that of the run's ith case: itself if it has the value, and nullptr if it
 * has none. AXIS is a key column or a parameter. A value that no case has is an error. */
bool baseline_match(const RunData *run, const char *baseline, const CaseData **counterparts,
                    Error *error);
