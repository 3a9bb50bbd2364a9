#include "bench/columns.h"

const char *const leading_columns[LEADING_COLUMNS] = {
    "case",      "workload",    "objects", "seed",     "layout",   "copies",     "marker",
    "threads",   "termination", "steal",   "prefetch", "pin",      "numa",       "pages",
    "allocator", "mode",        "barrier", "mutator",  "mutators", "parameters",
};
