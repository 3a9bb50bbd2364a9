/* Why a graph marks as it does: everything that `grayset inspect` shows. */
#pragma once

#include "graph/analysis/culprits.h"
#include "graph/analysis/distribution.h"
#include "graph/analysis/frontier.h"

typedef struct {
  uint64_t references, bytes;
  uint64_t live_objects, live_references, live_bytes;
  /* The rest is about live objects and their references: marking meets no others. */
  uint64_t live_leaves; /* objects without slots */
  uint32_t largest_array_slots;
  Distribution sizes, out_degrees, in_degrees;
  /* Bytes from a slot to its target, were the objects packed end to end in index order. */
  Distribution reach;
  uint64_t forward_references; /* to a later object */
  Frontier frontier;
  Culprits culprits; /* none unless the graph has labels */
} Anatomy;

bool anatomy_compute(const Graph *graph, Anatomy *anatomy, Error *error);
