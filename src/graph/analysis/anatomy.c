#include "graph/analysis/anatomy.h"

#include <stdlib.h>

#include "platform/limits.h"

typedef struct {
  uint64_t address, in_degree;
} Place;

static void measure_objects(const Graph *graph, const Traversal *traversal, Place *places,
                            Anatomy *anatomy) {
  for (uint32_t object = 0; object < graph->objects; object++) {
    uint32_t bytes = graph_object_bytes(graph, object), slots = graph_slot_count(graph, object);
    uint32_t references = graph_reference_count(graph, object);
    places[object].address = anatomy->bytes;
    anatomy->bytes += bytes;
    anatomy->references += references;
    if (!traversal_saw(traversal, object)) continue;
    anatomy->live_bytes += bytes;
    anatomy->live_references += references;
    anatomy->live_leaves += slots == 0;
    anatomy->largest_array_slots = MAX(anatomy->largest_array_slots, slots);
    distribution_add(&anatomy->sizes, bytes);
    distribution_add(&anatomy->out_degrees, references);
  }
}

static void measure_references(const Graph *graph, const Traversal *traversal, Place *places,
                               Anatomy *anatomy) {
  for (uint32_t object = 0; object < graph->objects; object++) {
    if (!traversal_saw(traversal, object)) continue;
    uint64_t from = places[object].address + GRAPH_HEADER_BYTES;
    for (uint64_t slot = graph->first_slot[object]; slot < graph->first_slot[object + 1];
         slot++, from += GRAPH_SLOT_BYTES) {
      if (slot + GRAPH_AHEAD < graph->slots && graph->target[slot + GRAPH_AHEAD] != GRAPH_NULL)
        __builtin_prefetch(&places[graph->target[slot + GRAPH_AHEAD]], 1);
      if (graph->target[slot] == GRAPH_NULL) continue;
      Place *to = &places[graph->target[slot]];
      to->in_degree++;
      anatomy->forward_references += to->address > from;
      distribution_add(&anatomy->reach, MAX(from, to->address) - MIN(from, to->address));
    }
  }
  for (uint32_t object = 0; object < graph->objects; object++)
    if (traversal_saw(traversal, object))
      distribution_add(&anatomy->in_degrees, places[object].in_degree);
}

static bool measure(const Graph *graph, const Traversal *traversal, Anatomy *anatomy,
                    Error *error) {
  Place *places = graph_array(graph->objects, sizeof *places, error);
  if (!places) return false;
  measure_objects(graph, traversal, places, anatomy);
  measure_references(graph, traversal, places, anatomy);
  free(places);
  return true;
}

bool anatomy_compute(const Graph *graph, Anatomy *anatomy, Error *error) {
  /* The traversal's two arrays, and the places: no other step needs much more than they do. */
  double scratch = (double)graph->objects * (2 * sizeof(uint32_t) + sizeof(Place));
  Traversal traversal;
  if (!limits_check_memory(scratch, "the analysis", error) ||
      !traversal_compute(graph, true, &traversal, error))
    return false;
  *anatomy = (Anatomy){.live_objects = traversal.count};
  bool computed =
      measure(graph, &traversal, anatomy, error) &&
      frontier_compute(graph, &traversal, &anatomy->frontier, error) &&
      (!graph->origin.label || culprits_find(graph, &traversal, &anatomy->culprits, error));
  traversal_free(&traversal);
  return computed;
}
