/* Seeded random orders, and moving a Graph's objects into one. */
#pragma once

#include "base/random.h"
#include "graph/graph.h"

/* 0, 1, 2 and so on, for free(). */
uint32_t *permutation_create(uint32_t count, Error *error);

/* Every order of the items is equally likely (Fisher and Yates). */
void permutation_shuffle(uint32_t *items, uint32_t count, Random *random);

/* Turns the identity into a single random cycle: items[i] follows i (Sattolo). */
void permutation_cycle(uint32_t *items, uint32_t count, Random *random);

/* Moves object i to index position[i]. On failure the graph is as it was. */
bool permutation_apply(Graph *graph, const uint32_t *position, Error *error);

/* Memory that a permutation and applying it take, beside the graph itself. */
static inline double permutation_memory(double objects, double slots) {
  return graph_memory(objects, slots, 0);
}
