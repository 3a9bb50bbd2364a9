/* Reads what a peer's process prints; docs/peers.md defines the rows. */
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "collect/sample.h"

enum { MAX_EMPTY_CYCLES = 100, MAX_PEER_FACTS = 32 };

typedef struct {
  uint64_t mark_ns, threads;
} PeerCycle;

typedef struct {
  PeerCycle *cycles; /* release with free() */
  size_t cycle_count, cycle_capacity;
  uint64_t empty_ns[MAX_EMPTY_CYCLES];
  size_t empty_count;
  FactSample facts[MAX_PEER_FACTS];
  size_t fact_count;
  uint64_t live_objects; /* UNMEASURED until its row comes */
} PeerReport;

/* Reads to the end, or to the first row that is malformed or one too many. */
bool peer_report_read(PeerReport *report, FILE *output, unsigned cycles, Error *error);

/* Fails if a row is missing. */
bool peer_report_is_whole(const PeerReport *report, unsigned cycles, Error *error);

/* The median time on an empty heap; 0 when the peer gave none. */
uint64_t peer_report_empty_ns(PeerReport *report);
