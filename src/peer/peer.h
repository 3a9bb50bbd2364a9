/* Production collectors, raced on the same graph. Each is a program that loads a .graph file into
 * its runtime and reports its own mark-phase times; docs/peers.md has the protocol. */
#pragma once

#include "collect/invocation.h"

typedef struct PeerRuntime PeerRuntime;

typedef struct {
  Choice choice;
  unsigned max_threads;       /* it marks on no more than this */
  const PeerRuntime *runtime; /* of a built-in peer */
  const char *command;        /* of --peer NAME=COMMAND, whose Peer has only these two and a name */
} Peer;

extern const ChoiceTable peers;

/* Finds the runtime and compiles the peer's program if that has not been done. False means that the
 * peer is unavailable, and the error says how to get it. */
bool peer_prepare(const Peer *peer, Error *error);

/* An upper estimate of the memory that the peer takes, for objects of this number and total size.
 */
double peer_memory_needed(const Peer *peer, double objects, double object_bytes);

/* One invocation of a prepared peer, on the CPUs that our own markers would get. `graph_path` holds
 * the invocation's graph as a .graph file. Records cycles, pauses and facts. A wrong live set is a
 * sample's status; a peer that dies or breaks the protocol is an error. */
bool peer_run(const Peer *peer, const Invocation *invocation, const char *graph_path,
              Recorder *recorder, Error *error);
