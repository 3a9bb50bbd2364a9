/* Writes an edge list that reads back with the same objects, references and roots. It does not keep
 * sizes, null slots or the order of the objects. */
#pragma once

#include <stdio.h>

#include "graph/graph.h"

bool edge_list_write(FILE *file, const Graph *graph, Error *error);
