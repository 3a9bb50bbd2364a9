/* Runs a peer on a graph as `run` does, and keeps what it recorded. */
#pragma once

#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "graph/formats/format.h"
#include "peer/peer.h"
#include "support/test.h"

typedef struct {
  Recorder recorder;
  unsigned threads, cycles; /* what to ask for */
  const PageSize *pages;    /* nullptr for huge ones */
  CycleSample cycle[8];
  size_t cycle_count, pause_count;
  char facts[4096]; /* "key=value\n" for each */
  Error error;
} Race;

static inline void race_record(Recorder *recorder, const Sample *sample) {
  Race *race = (Race *)recorder;
  size_t used = strlen(race->facts);
  if (sample->kind == SAMPLE_FACT)
    snprintf(race->facts + used, sizeof race->facts - used, "%s=%s\n", sample->fact.key,
             sample->fact.value);
  if (sample->kind == SAMPLE_PAUSE) race->pause_count++;
  if (sample->kind != SAMPLE_CYCLE) return;
  assert_true(race->cycle_count < COUNT_OF(race->cycle));
  race->cycle[race->cycle_count++] = sample->cycle;
}

static inline bool race_run(Race *race, const Peer *peer, const Graph *graph) {
  Error *error = &race->error;
  Reference reference;
  assert_succeeds(reference_compute(graph, &reference, error), error);
  int file = memfd_create("graph", MFD_CLOEXEC);
  assert_succeeds(graph_file_write(file, graph, error), error);
  char path[64];
  snprintf(path, sizeof path, "/proc/%d/fd/%d", getpid(), file);
  Topology *topology = topology_load(error);
  assert_succeeds(topology, error);
  Invocation invocation = {
      .graph = graph,
      .reference = &reference,
      .topology = topology,
      .numa = (const NumaPolicy *)numa_policies.rows[0],
      .heap = {.pages = race->pages ? race->pages : &huge_pages},
      .mark = {.threads = race->threads, .pinning = (const Pinning *)pinnings.rows[0]},
      .cycles = race->cycles};
  race->recorder.record = race_record;
  bool ran = peer_run(peer, &invocation, path, &race->recorder, error);
  topology_free(topology);
  close(file);
  reference_free(&reference);
  return ran;
}
