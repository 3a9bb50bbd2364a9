/* The peers that a user defines with --peer NAME=COMMAND. */
#pragma once

#include "bench/settings.h"
#include "peer/peer.h"

enum { MAX_OWN_PEERS = 64, MAX_PEER_NAME = 36 };

/* Cases point into this, and its commands point into the Settings. */
typedef struct {
  Peer items[MAX_OWN_PEERS];
  char names[MAX_OWN_PEERS][MAX_PEER_NAME + 1];
  size_t count;
} OwnPeers;

typedef struct {
  const Choice *rows[MAX_OWN_PEERS];
  size_t count;
} PeerRows;

/* The peers that these settings and their defaults define. A name means one command in a run. */
bool own_peers_define(OwnPeers *all, const Settings *settings, PeerRows *defined, Error *error);

/* In any letter case; nullptr when there is none. */
const Choice *peer_rows_find(const PeerRows *defined, const char *name);
