/* The rows of the CSV files that hold cases and samples. */
#pragma once

#include "bench/case.h"
#include "bench/folder.h"
#include "bench/outcome.h"

/* The header, then each case's leading columns. */
void rows_put_cases(FILE *stream, const CaseList *cases);

void rows_put_headers(Folder *folder);

/* An invocation that did not end well is one row of throughput.csv, with no figures. */
void rows_put_invocation(Folder *folder, const Case *item, unsigned number, const Outcome *outcome,
                         const TopologyFacts *machine);
