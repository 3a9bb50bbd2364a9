#include "graph/analysis/culprits.h"

#include <stdlib.h>

#include "base/allocate.h"

/* The breadth-first tree. Its nodes are positions in the traversal's order. */
typedef struct {
  const Graph *graph;
  const Traversal *traversal;
  uint32_t *parent, *level; /* a root's parent is GRAPH_NULL */
  bool *walked;
  uint32_t *path;      /* room for the objects of the longest path */
  uint32_t *per_label; /* all zero between uses */
} Tree;

/* Keeps the `most` entries with the greatest counts, in order; among equals, the earliest. */
static void rank(LabelCount *best, uint32_t *count, uint32_t most, LabelCount entry) {
  uint32_t place = *count;
  *count = MIN(*count + 1, most);
  for (; place > 0 && best[place - 1].count < entry.count; place--)
    if (place < most) best[place] = best[place - 1];
  if (place < most) best[place] = entry;
}

static void count_types(const Tree *tree, uint32_t length, Culprit *culprit) {
  const uint32_t *label = tree->graph->origin.label;
  for (uint32_t i = 0; i < length; i++) tree->per_label[label[tree->path[i]]]++;
  for (uint32_t i = 0; i < length; i++) {
    uint32_t *count = &tree->per_label[label[tree->path[i]]];
    if (*count)
      rank(culprit->types, &culprit->type_count, CULPRIT_TYPES,
           (LabelCount){tree->path[i], *count});
    *count = 0;
  }
}

static void add_step(Culprit *culprit, LabelCount step) {
  if (culprit->steps == COUNT_OF(culprit->path)) {
    culprit->omitted_objects += culprit->path[PATH_END_STEPS].count;
    culprit->steps--;
    for (uint32_t i = PATH_END_STEPS; i < culprit->steps; i++)
      culprit->path[i] = culprit->path[i + 1];
  }
  culprit->path[culprit->steps++] = step;
}

static Culprit describe(const Tree *tree, uint32_t node) {
  const uint32_t *label = tree->graph->origin.label, *order = tree->traversal->order;
  Culprit culprit = {.object = order[node], .level = tree->level[node]};
  uint32_t length = culprit.level + 1, *path = tree->path;
  for (; node != GRAPH_NULL; node = tree->parent[node]) path[tree->level[node]] = order[node];
  for (uint32_t start = 0, end = 0; start < length; start = end) {
    while (end < length && label[path[end]] == label[path[start]]) end++;
    add_step(&culprit, (LabelCount){path[start], end - start});
  }
  if (tree->graph->origin.labels_are_types) count_types(tree, length, &culprit);
  return culprit;
}

static void find_chains(const Tree *tree, Culprits *culprits) {
  for (uint32_t end = tree->traversal->count; end-- > 0 && culprits->chain_count < CULPRITS;) {
    uint64_t own = 0;
    for (uint32_t node = end; node != GRAPH_NULL && !tree->walked[node];
         node = tree->parent[node], own++)
      tree->walked[node] = true;
    if (own > 1 && 2 * own > tree->level[end])
      culprits->chains[culprits->chain_count++] = describe(tree, end);
  }
}

static void find_arrays(const Tree *tree, Culprits *culprits) {
  LabelCount largest[CULPRITS];
  uint32_t count = 0;
  for (uint32_t node = 0; node < tree->traversal->count; node++) {
    uint32_t slots = graph_slot_count(tree->graph, tree->traversal->order[node]);
    if (slots) rank(largest, &count, CULPRITS, (LabelCount){node, slots});
  }
  for (uint32_t i = 0; i < count; i++) culprits->arrays[i] = describe(tree, largest[i].object);
  culprits->array_count = count;
}

bool culprits_find(const Graph *graph, const Traversal *traversal, Culprits *culprits,
                   Error *error) {
  *culprits = (Culprits){};
  Tree tree = {.graph = graph,
               .traversal = traversal,
               .parent = graph_array(traversal->count, sizeof *tree.parent, error),
               .level = graph_array(traversal->count, sizeof *tree.level, error),
               .walked = graph_array(traversal->count, sizeof *tree.walked, error),
               .path = allocate(traversal->count, sizeof *tree.path, error),
               .per_label = allocate(graph->origin.labels, sizeof *tree.per_label, error)};
  bool allocated = tree.parent && tree.level && tree.walked && tree.path && tree.per_label;
  if (allocated) {
    uint32_t child = 0;
    while (child < graph->roots) tree.parent[child++] = GRAPH_NULL;
    for (uint32_t node = 0; node < traversal->count; node++) {
      for (; child < traversal->reached[node]; child++) {
        tree.parent[child] = node;
        tree.level[child] = tree.level[node] + 1;
      }
    }
    find_chains(&tree, culprits);
    find_arrays(&tree, culprits);
  }
  free(tree.parent);
  free(tree.level);
  free(tree.walked);
  free(tree.path);
  free(tree.per_label);
  return allocated;
}
