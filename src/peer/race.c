/* One invocation of a peer: its processes, and their reports as samples. */
#include <stdlib.h>
#include <string.h>

#include "peer/process.h"
#include "peer/protocol.h"

static bool run_job(const Peer *peer, const PeerJob *job, PeerReport *report, Error *error) {
  PeerProcess process;
  if (!peer_process_start(&process, peer, job, error)) return false;
  if (!peer_report_read(report, process.output, job->cycles, error)) {
    peer_process_abandon(&process);
    return false;
  }
  return peer_process_finish(&process, error) && peer_report_is_whole(report, job->cycles, error);
}

static void record_fact(const Peer *peer, const char *key, const char *value, Recorder *recorder) {
  Sample sample = {.kind = SAMPLE_FACT};
  snprintf(sample.fact.key, sizeof sample.fact.key, "peer.%.36s.%.20s", peer->choice.name, key);
  snprintf(sample.fact.value, sizeof sample.fact.value, "%s", value);
  recorder->record(recorder, &sample);
}

static void record_facts(const Peer *peer, const PeerReport *report, Recorder *recorder) {
  if (peer->command) record_fact(peer, "command", peer->command, recorder);
  for (size_t i = 0; i < report->fact_count; i++)
    record_fact(peer, report->facts[i].key, report->facts[i].value, recorder);
}

/* A count cannot tell which objects were marked, so lost and floating ones stay unmeasured. */
static CycleSample checked_cycle(const Invocation *invocation, uint64_t marked_objects) {
  const Reference *reference = invocation->reference;
  CycleSample cycle;
  memset(&cycle, 0xff, sizeof cycle); /* UNMEASURED throughout */
  cycle.status = marked_objects == reference->live_objects ? STATUS_OK : STATUS_WRONG;
  cycle.objects = invocation->graph->objects;
  cycle.live_objects = reference->live_objects;
  cycle.live_bytes = reference->live_bytes;
  cycle.marked_objects = marked_objects;
  return cycle;
}

static void record_cycles(const Invocation *invocation, PeerReport *report, unsigned cycles_before,
                          Recorder *recorder) {
  uint64_t empty_ns = peer_report_empty_ns(report);
  for (size_t i = 0; i < report->cycle_count; i++) {
    const PeerCycle *reported = &report->cycles[i];
    CycleSample cycle = checked_cycle(invocation, report->live_objects);
    cycle.cycle = cycles_before + i + 1;
    cycle.threads_used = reported->threads;
    /* On a tiny heap, noise can exceed the difference. A time of 0 gets no rate and no ratio. */
    cycle.mark_ns = reported->mark_ns - MIN(reported->mark_ns, empty_ns);
    const Sample samples[] = {
        {SAMPLE_CYCLE, .cycle = cycle},
        {SAMPLE_PAUSE,
         .pause = {cycle.cycle, PAUSE_FULL, UNMEASURED, UNMEASURED, cycle.mark_ns, UNMEASURED}},
        {SAMPLE_COUNTER, .counter = {cycle.cycle, reported->mark_ns, "peer_reported_ns"}},
        {SAMPLE_COUNTER, .counter = {cycle.cycle, empty_ns, "peer_empty_ns"}},
    };
    for (size_t j = 0; j < COUNT_OF(samples); j++) recorder->record(recorder, &samples[j]);
  }
}

bool peer_run(const Peer *peer, const Invocation *invocation, const char *graph_path,
              Recorder *recorder, Error *error) {
  const Graph *graph = invocation->graph;
  PeerJob job = {
      .invocation = invocation,
      .graph_path = graph_path,
      .threads = MIN(invocation->mark.threads, peer->max_threads ? peer->max_threads : MAX_THREADS),
      .has_garbage = invocation->reference->live_objects < graph->objects};
  /* A collection frees the garbage, so only a fresh process sees the same heap again. */
  job.cycles = job.has_garbage ? 1 : invocation->cycles;
  for (uint32_t i = 0; i < graph->objects; i++) job.object_bytes += graph_object_bytes(graph, i);

  for (unsigned done = 0; done < invocation->cycles; done += job.cycles) {
    PeerReport report = {};
    bool ran = run_job(peer, &job, &report, error);
    if (ran && done == 0) record_facts(peer, &report, recorder);
    if (ran) record_cycles(invocation, &report, done, recorder);
    free(report.cycles);
    if (!ran) return error_context(error, "peer %s", peer->choice.name);
  }
  return true;
}
