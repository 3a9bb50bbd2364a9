/* Scaling a small graph into a large one. */
#pragma once

#include "graph/graph.h"

/* Replaces the graph with that many copies of it, end to end, each with its own roots.
 * On failure the graph is as it was. */
bool graph_repeat(Graph *graph, uint32_t copies, Error *error);
