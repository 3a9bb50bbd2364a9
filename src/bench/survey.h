/* The checks that need each graph's size, made before anything runs. */
#pragma once

#include "bench/plan.h"

/* Reads every file of the plan, and refuses a case that would not fit in memory. */
bool plan_survey(Plan *plan, const Topology *topology, const Observer *observer, Error *error);
