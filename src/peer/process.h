/* A peer's program as a child process. It stays in the caller's process group and dies with the
 * caller. What it writes to standard error is kept, to explain a failure. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

#include "peer/peer.h"

/* What one process is asked to do. */
typedef struct {
  const Invocation *invocation;
  const char *graph_path;
  uint64_t object_bytes; /* of all objects, live or not */
  unsigned threads, cycles;
  bool has_garbage;
} PeerJob;

typedef struct {
  pid_t id;
  FILE *output;
  int complaints; /* its standard error, as a file in memory */
} PeerProcess;

/* Without a job, a built-in peer only finds its runtime and compiles its program. */
bool peer_process_start(PeerProcess *process, const Peer *peer, const PeerJob *job, Error *error);

/* Each of these two ends a started process. This one waits, and fails unless it exits with 0. */
bool peer_process_finish(PeerProcess *process, Error *error);
void peer_process_abandon(PeerProcess *process);
