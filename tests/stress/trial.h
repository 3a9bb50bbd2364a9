/* A trial: a few checked cycles of one random small graph, under a random row of every table.
 * All of it follows from the seed. */
#pragma once

#include "collect/invocation.h"

typedef struct {
  uint32_t objects;
  unsigned threads, cycles, mutators;
  /* One trial in this many draws its mode. The rest are `stw`: it costs the least, and some markers
   * run in no other. */
  unsigned mode_odds;
} TrialLimits;

typedef struct {
  const Mode *mode;
  Invocation invocation;
  Graph graph;
  Reference reference;
  Topology *topology;
  uint64_t cycles; /* how many were checked and right, after trial_run */
} Trial;

/* One trial exists at a time. Its invocation may be changed before it runs. */
Trial trial_draw(uint64_t seed, TrialLimits limits);
void trial_free(Trial *trial);

/* Fails on an error, on wrong marks (but `none` may lose objects), and if a protocol ends the
 * marking while a worker is busy. */
bool trial_run(Trial *trial, Error *error);

/* Its seed and choices, on one line. */
const char *trial_describe(const Trial *trial);
