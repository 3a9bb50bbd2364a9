/* Lays out every object and reference that a story ever has, by running Graphviz's `dot`.
 * Nodes are indices with a width: no name reaches Graphviz. */
#pragma once

#include "explain/story.h"

/* Graphviz's `plain` output, for free(). `direction` is a rankdir: "LR" or "TB". */
char *graphviz_lay_out(const Story *story, const char *direction, Error *error);
