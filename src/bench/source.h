/* Gets each case's graph. A file is read once, before anything runs, so that a bad one is refused
 * in time; its shape then waits as an anonymous .graph file, which is far smaller than a dump. */
#pragma once

#include "bench/case.h"
#include "bench/observer.h"

/* `typed` is the workload as the user wrote it. `roots` may be nullptr, and is for files only. */
Source *source_create(const Workload *workload, const char *typed, const char *roots, Error *error);
void source_free(Source *source);

bool source_equals(const Source *source, const Source *other);

/* Reads the case's file, unless that has been done, and fills in the size of its graph. */
bool source_survey(Case *item, const Observer *observer, Error *error);

/* The graph of a surveyed case. */
bool source_load(const Case *item, Graph *graph, Error *error);

/* Lets go of what was read from the file. */
void source_release(Source *source);

/* Returns the descriptor of a .graph file in memory, or -1. It is gone once that is closed. */
int anonymous_graph_file(const Graph *graph, Error *error);

typedef struct {
  char text[48];
} DescriptorPath;

/* A path by which any process of this user can open the descriptor. */
DescriptorPath descriptor_path(int descriptor);
