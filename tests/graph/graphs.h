/* Helpers for the tests of this folder. */
#pragma once

#include "base/random.h"
#include "graph/reference.h"
#include "graph/workload.h"
#include "support/test.h"

static inline Graph load_with(const char *text, WorkloadOptions options) {
  Graph graph;
  Error error;
  assert_succeeds(workload_load(text, &options, &graph, &error), &error);
  return graph;
}

static inline Graph load(const char *text) { return load_with(text, (WorkloadOptions){}); }

static inline Reference trace(const Graph *graph) {
  Reference reference;
  Error error;
  assert_succeeds(reference_compute(graph, &reference, &error), &error);
  return reference;
}

static inline uint64_t count_live(const Graph *graph) {
  Reference reference = trace(graph);
  uint64_t live = reference.live_objects;
  reference_free(&reference);
  return live;
}

static inline uint64_t checksum(const Graph *graph) {
  uint64_t sum = graph->objects;
  for (uint32_t i = 0; i < graph->objects; i++)
    sum = random_mix(sum + ((uint64_t)graph->size[i] << 32) + graph_slot_count(graph, i));
  for (uint64_t i = 0; i < graph->slots; i++) sum = random_mix(sum + graph->target[i]);
  for (uint32_t i = 0; i < graph->roots; i++) sum = random_mix(sum + graph->root[i]);
  return sum;
}

/* Any small graph: nulls, repeats, self-references, garbage and up to three roots. */
static inline Graph arbitrary_graph(Random *random) {
  Graph graph;
  Error error;
  uint32_t objects = 3 + random_below(random, 300), most_slots = 1 + random_below(random, 5);
  assert_succeeds(
      graph_create(&graph, objects, objects * most_slots, random_below(random, 4), &error), &error);
  graph.slots = 0;
  for (uint32_t i = 0; i < objects; i++) {
    graph.size[i] = random_below(random, 100);
    for (uint64_t slots = random_below(random, most_slots + 1); slots > 0; slots--)
      graph.target[graph.slots++] =
          random_below(random, 8) ? random_below(random, objects) : GRAPH_NULL;
    graph.first_slot[i + 1] = graph.slots;
  }
  for (uint32_t i = 0; i < graph.roots; i++) graph.root[i] = i * (objects / 3);
  return graph;
}
