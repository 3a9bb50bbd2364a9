#include "graph/workload.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/allocate.h"
#include "graph/copies.h"
#include "graph/formats/format.h"
#include "graph/permutation.h"
#include "graph/sweep.h"
#include "platform/limits.h"

static const Layout ordered = {{"ordered", "objects lie in the order of the shape or the file"},
                               false};
static const Layout shuffled = {{"shuffled", "objects lie in a seeded random order"}, true};
const ChoiceTable layouts = {"layout",
                             (const Choice *const[]){&ordered.choice, &shuffled.choice, nullptr}};

static bool accept_point(const SweepPoint *point, void *context, Error *error) {
  (void)point, (void)context, (void)error;
  return true;
}

bool workload_is_file(const char *text) {
  Error ignored;
  if (sweep_visit(text, accept_point, nullptr, &ignored)) return false;
  /* No shape's name has a dot or a slash, so a mistyped path is reported as a path. */
  return access(text, F_OK) == 0 || strcspn(text, "./") < strcspn(text, ":");
}

static bool check_file(const char *path, Error *error) {
  struct stat status;
  if (stat(path, &status) != 0 || access(path, R_OK) != 0)
    return error_set(error, "cannot read %.500s: %s", path, strerror(errno));
  if (S_ISDIR(status.st_mode))
    return error_set(error, "%.500s is a folder, not a graph file or a heap dump", path);
  return true;
}

static bool append(WorkloadList *list, Workload workload, const char *text, const char *series,
                   Error *error) {
  if (!array_reserve(&list->items, &list->capacity, list->count + 1, sizeof workload, error))
    return false;
  workload.text = allocate_text(error, "%s", text);
  workload.series = allocate_text(error, "%s", series);
  list->items[list->count++] = workload;
  return workload.text && workload.series;
}

static bool append_point(const SweepPoint *point, void *list, Error *error) {
  RecipeSize size;
  /* A shape that names no layout may yet be shuffled, which takes the more memory. */
  if (!recipe_measure(&point->recipe, &shuffled, &size, error)) return false;
  Workload workload = {.layout = recipe_layout(&point->recipe),
                       .objects = size.objects,
                       .seed = point->seed,
                       .graph_bytes = size.graph_bytes,
                       .object_bytes = size.object_bytes};
  return append(list, workload, point->text, point->series, error);
}

static void truncate_list(WorkloadList *list, size_t count) {
  for (; list->count > count; list->count--) {
    free(list->items[list->count - 1].text);
    free(list->items[list->count - 1].series);
  }
}

static bool visit_shapes(const char *text, SweepVisitor *visit, void *context, Error *error) {
  return sweep_visit(text, visit, context, error) ||
         error_context(error, "workload '%.300s'", text);
}

bool workload_expand(const char *text, WorkloadList *list, Error *error) {
  size_t count = list->count;
  bool expanded =
      workload_is_file(text)
          ? check_file(text, error) && append(list, (Workload){.is_file = true}, text, text, error)
          : visit_shapes(text, append_point, list, error);
  if (!expanded) truncate_list(list, count);
  return expanded;
}

void workload_list_free(WorkloadList *list) {
  truncate_list(list, 0);
  free(list->items);
  *list = (WorkloadList){};
}

bool workload_shuffle(Graph *graph, Error *error) {
  if (!limits_check_memory(permutation_memory(graph->objects, (double)graph->slots),
                           "shuffling the graph", error))
    return false;
  uint32_t *position = permutation_create(graph->objects, error);
  if (!position) return false;
  permutation_shuffle(position, graph->objects, &(Random){graph->seed});
  bool moved = permutation_apply(graph, position, error);
  free(position);
  return moved;
}

static bool keep_only_point(const SweepPoint *point, void *context, Error *error) {
  Recipe *recipe = context;
  if (recipe->count)
    return error_set(error, "a sweep is several graphs; give each key one value here");
  *recipe = point->recipe;
  return true;
}

static bool read_file(const char *path, const WorkloadOptions *options, Graph *graph,
                      Error *error) {
  ReadOptions reading = {.roots = options->roots, .keep_labels = options->keep_labels};
  if (!check_file(path, error) || !format_read(path, &reading, graph, error)) return false;
  if (graph_repeat(graph, options->copies, error)) return true;
  graph_free(graph);
  return error_context(error, "--copies %u", options->copies);
}

bool workload_load(const char *text, const WorkloadOptions *options, Graph *graph, Error *error) {
  *graph = (Graph){};
  const Layout *of_whole = options->layout;
  if (workload_is_file(text)) {
    if (!read_file(text, options, graph, error)) return false;
  } else {
    Recipe recipe = {};
    if (!visit_shapes(text, keep_only_point, &recipe, error)) return false;
    /* Joined shapes that name no layout are shuffled as one heap, as a file is. */
    const Layout *of_parts =
        recipe.count == 1 || recipe_layout(&recipe) ? options->layout : nullptr;
    if (of_parts) of_whole = nullptr;
    if (!recipe_generate(&recipe, of_parts, graph, error))
      return error_context(error, "workload '%.300s'", text);
  }
  if (!of_whole || !of_whole->shuffles || workload_shuffle(graph, error)) return true;
  graph_free(graph);
  return false;
}
