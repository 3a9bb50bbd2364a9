/* Everything that a report shows, as JSON for scripts/report, which only draws it. */
#pragma once

#include "base/common.h"
#include "base/error.h"

#define REPORT_DATA_FILE "report.json"

typedef struct {
  char *const *paths; /* result folders, or folders that hold them */
  size_t path_count;
  const char *baseline; /* or nullptr for the one that each run recorded */
  double threshold;
} ReportRequest;

/* Takes shards together as one run, and several runs as a history. Creates the folder `out` and
 * writes REPORT_DATA_FILE and the latest run's summary.csv there. */
bool report_data_write(const ReportRequest *request, const char *out, Error *error);
