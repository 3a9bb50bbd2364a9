/* The check of a cycle: a second trace of the Heap, with the mutators stopped. It has its own
 * bitmap and queue, and shares no code with any marker or barrier. */
#pragma once

#include "collect/collector.h"

typedef struct {
  uint64_t objects, live_objects, live_bytes, marked_objects;
  uint64_t lost_objects;     /* reachable and not marked */
  uint64_t floating_objects; /* marked and not reachable */
  uint64_t dangling;         /* reachable references to what is not an object */
} CensusCounts;

typedef struct {
  CensusCounts counts;
  uint64_t *reached;
  const Object **queue;
  size_t queue_capacity;
} Census;

/* Start with a zeroed Census. */
bool census_take(Census *census, const Collector *collector, Error *error);
void census_free(Census *census);

bool census_reached(const Census *census, const Heap *heap, const Object *object);
/* Marks the lost objects, so that the sweep spares them. */
void census_keep_lost(const Census *census, Heap *heap);
