/* Splits a run over machines without separating cases that are compared with each other. */
#pragma once

#include "bench/case.h"

/* Keeps the cases of shard `shard` of `shards`, counted from 1. The cases of one source must be
 * together. `compared` is the baseline's column, which may tie several sources together. */
void shard_select(CaseList *cases, LeadingColumn compared, unsigned shard, unsigned shards);
