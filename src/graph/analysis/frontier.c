#include "graph/analysis/frontier.h"

#include <stdlib.h>

static void merge_last_bands(Frontier *frontier) {
  if (frontier->band_count < 2) return;
  FrontierBand *last = &frontier->bands[frontier->band_count - 1], *before = last - 1;
  if (MIN(before->min_width, last->min_width) != MAX(before->max_width, last->max_width)) return;
  before->last_level = last->last_level;
  before->objects += last->objects;
  frontier->band_count--;
}

static void add_level(Frontier *frontier, uint32_t width) {
  uint32_t level = frontier->depth = frontier->levels++;
  if (width > frontier->widest_level_objects) {
    frontier->widest_level = level;
    frontier->widest_level_objects = width;
  }
  if (level < FRONTIER_SINGLE_LEVELS || powerof2(level)) {
    merge_last_bands(frontier);
    frontier->bands[frontier->band_count++] =
        (FrontierBand){.first_level = level, .min_width = width};
  }
  FrontierBand *band = &frontier->bands[frontier->band_count - 1];
  band->last_level = level;
  band->objects += width;
  band->min_width = MIN(band->min_width, width);
  band->max_width = MAX(band->max_width, width);
}

static double ideal_speedup(const Traversal *traversal, uint32_t roots, uint32_t threads) {
  uint64_t steps = 0;
  for (uint32_t black = 0, reached = roots; black < reached; steps++) {
    black += MIN(threads, reached - black);
    reached = traversal->reached[black - 1];
  }
  return steps ? (double)traversal->count / (double)steps : 1;
}

static uint32_t tallest_stack(const Graph *graph, uint32_t *stack, uint64_t *seen) {
  uint32_t height = traversal_push(seen, stack, 0, graph->root, graph->roots), tallest = height;
  while (height) {
    uint32_t object = stack[--height];
    height = traversal_push(seen, stack, height, &graph->target[graph->first_slot[object]],
                            graph_slot_count(graph, object));
    tallest = MAX(tallest, height);
  }
  return tallest;
}

bool frontier_compute(const Graph *graph, const Traversal *traversal, Frontier *frontier,
                      Error *error) {
  *frontier = (Frontier){};
  for (uint32_t start = 0, end = graph->roots; start < end;
       start = end, end = traversal->reached[end - 1])
    add_level(frontier, end - start);
  merge_last_bands(frontier);
  for (unsigned i = 0; i < FRONTIER_MODEL_POINTS; i++)
    frontier->ideal_speedup[i] = ideal_speedup(traversal, graph->roots, 1U << i);
  uint32_t *stack = graph_array((size_t)traversal->count + 1, sizeof *stack, error);
  uint64_t *seen = graph_array(graph->objects / 64 + 1, sizeof *seen, error);
  bool allocated = stack && seen;
  if (allocated) frontier->widest_gray_set = tallest_stack(graph, stack, seen);
  free(stack);
  free(seen);
  return allocated;
}
