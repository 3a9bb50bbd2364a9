#include "bench/invoke.h"

#include <stdlib.h>
#include <string.h>

#include "bench/axes.h"
#include "bench/child.h"
#include "bench/options.h"
#include "bench/product.h"

static Status measure(void *context, Recorder *recorder, Error *error) {
  Request *request = context;
  const Peer *peer = case_peer(request->item);
  Invocation invocation = case_invocation(request->item, request->topology);
  invocation.graph = request->graph;
  invocation.reference = request->reference;
  invocation.seed = request->number;
  invocation.mark.trace = request->trace;
  case_swap_parameters(request->item);
  bool ran = peer ? peer_run(peer, &invocation, request->graph_path, recorder, error)
                  : case_mode(request->item)->run(&invocation, recorder, error);
  return ran ? STATUS_OK : STATUS_CRASHED;
}

/* An invocation is known by its rows in throughput.csv, so it must have one. */
static bool require_cycle(Outcome *outcome) {
  for (size_t i = 0; i < outcome->count; i++)
    if (outcome->samples[i].kind == SAMPLE_CYCLE) return true;
  if (outcome->status != STATUS_OK) return true;
  outcome_fail(outcome, STATUS_CRASHED);
  error_set(&outcome->detail, "ended without a timed cycle");
  return true;
}

bool invoke_forked(Request *request, Outcome *outcome, Error *error) {
  return child_fork(measure, request, request->item->timeout_ns, outcome, error) &&
         require_cycle(outcome);
}

static Status prepare(void *peer, Recorder *, Error *error) {
  return peer_prepare(peer, error) ? STATUS_OK : STATUS_UNAVAILABLE;
}

bool invoke_prepare(const Peer *peer, Outcome *outcome, Error *error) {
  return child_fork(prepare, (void *)peer, DEFAULT_TIMEOUT_NS, outcome, error);
}

/* Each argument is followed by a zero byte. */
static void print_arguments(FILE *stream, const Request *request) {
  const Case *item = request->item;
  const Peer *peer = case_peer(item);
  fprintf(stream, "graph=%s%cinvocation=%u%ccycles=%u%ctrace=%d%c", request->graph_path, 0,
          request->number, 0, item->cycles, 0, request->trace, 0);
  if (peer && peer->command) fprintf(stream, "peer=%s=%s%c", peer->choice.name, peer->command, 0);
  for (const Axis *axis = axes; axis < axes + axis_count; axis++) {
    Quantity scratch;
    bool shapes_graph = axis->column < COLUMN_MARKER;
    if (!shapes_graph && item->axis[axis->column].applies)
      fprintf(stream, "%s=%s%c", axis_name(axis), case_column(item, axis->column, &scratch), 0);
  }
  for (unsigned i = 0; i < item->given_count; i++)
    fprintf(stream, "%s=%.17g%c", item->given[i].parameter->name, item->given[i].value, 0);
}

bool invoke_program(const char *program, const Request *request, Outcome *outcome, Error *error) {
  enum { MAX_ARGUMENTS = 8 + LEADING_COLUMNS + MAX_CASE_PARAMETERS };
  char *arguments[MAX_ARGUMENTS] = {"grayset", "invoke"}, **next = arguments + 2;
  Text text;
  *outcome = (Outcome){};
  if (!text_open(&text, error)) return false;
  print_arguments(text.stream, request);
  bool ran = text_flush(&text, error);
  for (size_t at = 0; ran && at < text.length; at += strlen(text.bytes + at) + 1)
    *next++ = text.bytes + at;
  ran = ran && child_execute(program, arguments, request->item->timeout_ns, outcome, error);
  text_discard(&text);
  return ran && require_cycle(outcome);
}

bool invoke_describe(const char *program, Settings *facts, Error *error) {
  constexpr uint64_t patience_ns = 30'000'000'000;
  Outcome outcome;
  bool described = child_execute(program, (char *[]){"grayset", "invoke", nullptr}, patience_ns,
                                 &outcome, error) &&
                   (outcome.status == STATUS_OK ||
                    error_set(error, "%s does not answer as a build of grayset: %s", program,
                              outcome.detail.message));
  for (const Sample *sample = outcome.samples; described && outcome.count--; sample++)
    if (sample->kind == SAMPLE_FACT)
      described = settings_add(facts, sample->fact.key, sample->fact.value, "", error);
  outcome_free(&outcome);
  return described;
}

static Status describe(void *context, Recorder *recorder, Error *) {
  const Settings *facts = context;
  for (size_t i = 0; i < facts->count; i++) {
    Sample sample = {SAMPLE_FACT};
    snprintf(sample.fact.key, sizeof sample.fact.key, "%s", facts->items[i].key);
    snprintf(sample.fact.value, sizeof sample.fact.value, "%s", facts->items[i].value);
    recorder->record(recorder, &sample);
  }
  return STATUS_OK;
}

static bool parse_arguments(char **arguments, Settings *settings, Request *request, Error *error) {
  for (; *arguments; arguments++) {
    char *value = *arguments;
    const char *key = strsep(&value, "=");
    if (!value) return error_set(error, "'%.200s' is not KEY=VALUE", key);
    if (strcmp(key, "graph") == 0)
      request->graph_path = value;
    else if (strcmp(key, "invocation") == 0)
      request->number = (unsigned)strtoul(value, nullptr, 10);
    else if (!option_set(settings, key, value, key, error))
      return false;
  }
  return settings_flag(settings, "trace", &request->trace, error) &&
         (request->graph_path || error_set(error, "no graph was given"));
}

static Status load_and_measure(Request request, Recorder *recorder, Error *error) {
  Graph graph;
  Reference reference;
  Status status = STATUS_CRASHED;
  if (!workload_load(request.graph_path, &(WorkloadOptions){}, &graph, error)) return status;
  if (reference_compute(&graph, &reference, error)) {
    request.graph = &graph;
    request.reference = &reference;
    status = measure(&request, recorder, error);
    reference_free(&reference);
  }
  graph_free(&graph);
  return status;
}

static void ignore_notice(const char *, ...) {}

/* A case that this build does not know is unavailable in it. */
static Status answer(void *arguments, Recorder *recorder, Error *error) {
  Topology *topology = topology_load(error);
  if (!topology) return STATUS_CRASHED;
  Request request = {.topology = topology};
  Settings settings = {};
  OwnPeers own_peers = {};
  CaseList cases = {};
  Status status = STATUS_UNAVAILABLE;
  if (parse_arguments(arguments, &settings, &request, error) &&
      product_expand(&settings, topology, &own_peers, &(Observer){ignore_notice}, &cases, error) &&
      (!case_peer(cases.items) || peer_prepare(case_peer(cases.items), error))) {
    request.item = cases.items;
    status = load_and_measure(request, recorder, error);
  }
  case_list_free(&cases);
  settings_free(&settings);
  topology_free(topology);
  return status;
}

bool invoke_serve(char **arguments, const Settings *facts) {
  return *arguments ? child_serve(answer, arguments) : child_serve(describe, (void *)facts);
}
