/* One invocation of one case, in a process of its own. */
#pragma once

#include "bench/case.h"
#include "bench/outcome.h"
#include "bench/settings.h"

typedef struct {
  Case *item;
  unsigned number; /* from 1 */
  bool trace;
  const char *graph_path; /* the graph as a .graph file, for a peer or another program */
  const Graph *graph;     /* these three are for invoke_forked */
  const Reference *reference;
  const Topology *topology;
} Request;

/* As in child.h, these fail only when no child could be run. */
bool invoke_forked(Request *request, Outcome *outcome, Error *error);

/* Readies a peer for invoke_forked; the outcome is `unavailable` if it cannot run here. */
bool invoke_prepare(const Peer *peer, Outcome *outcome, Error *error);

/* Runs `PROGRAM invoke KEY=VALUE...`, a build of grayset, which loads the graph for itself. */
bool invoke_program(const char *program, const Request *request, Outcome *outcome, Error *error);

/* Asks a build for its version, commit and compiler. */
bool invoke_describe(const char *program, Settings *facts, Error *error);

/* The other end of those two: answers the nullptr-terminated arguments, or with none, sends
 * `facts`.
 */
bool invoke_serve(char **arguments, const Settings *facts);
