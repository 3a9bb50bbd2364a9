/* A comparison as tables or as JSON, with the differences in machine and build that it spans. */
#pragma once

#include "bench/analysis/document.h"
#include "bench/analysis/verdicts.h"

void comparison_tables(const Comparison *comparison, Document *document);

/* In the format that the comparison's options name. */
char *comparison_render(const Comparison *comparison, Error *error);
