/* The two ways in which `grayset inspect` prints a graph's anatomy on standard output. */
#pragma once

#include "graph/analysis/anatomy.h"

void inspect_print_text(const char *workload, const Graph *graph, const Anatomy *anatomy);
bool inspect_print_json(const char *workload, const Graph *graph, const Anatomy *anatomy,
                        Error *error);
