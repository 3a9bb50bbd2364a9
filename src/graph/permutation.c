#include "graph/permutation.h"

#include <stdlib.h>

uint32_t *permutation_create(uint32_t count, Error *error) {
  uint32_t *items = graph_array(count, sizeof *items, error);
  for (uint32_t i = 0; items && i < count; i++) items[i] = i;
  return items;
}

/* Swaps each item with an earlier one, or with itself if it `may_stay`. Partners are drawn a batch
 * at a time, so that their misses overlap. */
static void swap_with_earlier(uint32_t *items, uint32_t count, bool may_stay, Random *random) {
  uint32_t partner[4 * GRAPH_AHEAD];
  for (uint64_t first = 1; first < count; first += COUNT_OF(partner)) {
    size_t batch = MIN(COUNT_OF(partner), count - first);
    for (size_t i = 0; i < batch; i++) {
      partner[i] = (uint32_t)random_below(random, first + i + may_stay);
      __builtin_prefetch(&items[partner[i]], 1);
    }
    for (size_t i = 0; i < batch; i++) {
      uint32_t item = items[first + i];
      items[first + i] = items[partner[i]];
      items[partner[i]] = item;
    }
  }
}

void permutation_shuffle(uint32_t *items, uint32_t count, Random *random) {
  swap_with_earlier(items, count, true, random);
}

void permutation_cycle(uint32_t *items, uint32_t count, Random *random) {
  swap_with_earlier(items, count, false, random);
}

/* All ones for a null, and otherwise 0: nulls fall at random, so a branch would be mispredicted. */
static inline uint32_t null_mask(uint32_t object) { return -(uint32_t)(object == GRAPH_NULL); }

static void renumber(uint32_t *objects, uint64_t count, const uint32_t *position) {
  for (uint64_t i = 0; i < count; i++) {
    if (i + 2 * GRAPH_AHEAD < count)
      __builtin_prefetch(
          &position[objects[i + 2 * GRAPH_AHEAD] & ~null_mask(objects[i + 2 * GRAPH_AHEAD])]);
    uint32_t null = null_mask(objects[i]);
    objects[i] = position[objects[i] & ~null] | null;
  }
}

/* Moves the sizes and fills the new `first_slot`. A size and a slot count travel in one word, which
 * halves the random writes. */
static void move_headers(Graph *graph, const uint32_t *position, uint64_t *first_slot) {
  uint32_t objects = graph->objects;
  for (uint32_t i = 0; i < objects; i++) {
    if (objects - i > GRAPH_AHEAD) __builtin_prefetch(&first_slot[position[i + GRAPH_AHEAD]], 1);
    first_slot[position[i]] = (uint64_t)graph->size[i] << 32 | graph_slot_count(graph, i);
  }
  uint64_t slots = 0;
  for (uint32_t i = 0; i < objects; i++) {
    uint64_t header = first_slot[i];
    graph->size[i] = (uint32_t)(header >> 32);
    first_slot[i] = slots;
    slots += (uint32_t)header;
  }
  first_slot[objects] = slots;
}

static void move_slots(const Graph *graph, const uint32_t *position, const uint64_t *first_slot,
                       uint32_t *target) {
  uint32_t objects = graph->objects;
  for (uint32_t i = 0; i < objects; i++) {
    if (objects - i > 2 * GRAPH_AHEAD && graph_slot_count(graph, i + 2 * GRAPH_AHEAD))
      __builtin_prefetch(&first_slot[position[i + 2 * GRAPH_AHEAD]]);
    if (objects - i > GRAPH_AHEAD && graph_slot_count(graph, i + GRAPH_AHEAD))
      __builtin_prefetch(&target[first_slot[position[i + GRAPH_AHEAD]]], 1);
    uint32_t slots = graph_slot_count(graph, i);
    if (!slots) continue;
    const uint32_t *from = &graph->target[graph->first_slot[i]];
    uint32_t *to = &target[first_slot[position[i]]];
    for (uint32_t slot = 0; slot < slots; slot++) to[slot] = from[slot];
  }
}

bool permutation_apply(Graph *graph, const uint32_t *position, Error *error) {
  uint64_t *first_slot = graph_array((size_t)graph->objects + 1, sizeof *first_slot, error);
  uint32_t *target = graph_array(graph->slots, sizeof *target, error);
  uint32_t *label =
      graph->origin.label ? graph_array(graph->objects, sizeof *label, error) : nullptr;
  if (!first_slot || !target || (graph->origin.label && !label)) {
    free(first_slot);
    free(target);
    free(label);
    return false;
  }
  renumber(graph->root, graph->roots, position);
  renumber(graph->target, graph->slots, position);
  move_headers(graph, position, first_slot);
  move_slots(graph, position, first_slot, target);
  for (uint32_t i = 0; label && i < graph->objects; i++)
    label[position[i]] = graph->origin.label[i];
  free(graph->first_slot);
  free(graph->target);
  free(graph->origin.label);
  graph->first_slot = first_slot;
  graph->target = target;
  graph->origin.label = label;
  return true;
}
