#include "bench/source.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/allocate.h"
#include "graph/formats/format.h"
#include "platform/limits.h"

Source *source_create(const Workload *workload, const char *typed, const char *roots,
                      Error *error) {
  Source *source = allocate(1, sizeof *source, error);
  if (!source) return nullptr;
  bool is_file = workload->is_file, has_roots = is_file && roots;
  *source = (Source){.name = allocate_text(error, "%s", is_file ? typed : workload->text),
                     .series = allocate_text(error, "%s", is_file ? typed : workload->series),
                     .text = allocate_text(error, "%s", workload->text),
                     .roots = has_roots ? allocate_text(error, "%s", roots) : nullptr,
                     .is_file = is_file,
                     .names_layout = workload->layout,
                     .seed = workload->seed,
                     .descriptor = -1};
  if (source->name && source->series && source->text && (source->roots || !has_roots))
    return source;
  source_free(source);
  return nullptr;
}

void source_release(Source *source) {
  if (source->descriptor >= 0) close(source->descriptor);
  source->descriptor = -1;
}

void source_free(Source *source) {
  source_release(source);
  free(source->name);
  free(source->series);
  free(source->text);
  free(source->roots);
  free(source);
}

bool source_equals(const Source *source, const Source *other) {
  return strcmp(source->text, other->text) == 0 &&
         strcmp(source->roots ? source->roots : "", other->roots ? other->roots : "") == 0;
}

static double graph_bytes(const Graph *graph) {
  return (double)graph->objects * (sizeof *graph->size + sizeof *graph->first_slot) +
         (double)(graph->slots + graph->roots) * sizeof *graph->target;
}

int anonymous_graph_file(const Graph *graph, Error *error) {
  if (!limits_check_memory(graph_bytes(graph), "a copy of the graph", error)) return -1;
  int descriptor = memfd_create("graph", MFD_CLOEXEC);
  if (descriptor < 0) {
    error_set(error, "cannot keep the graph in memory: %s", strerror(errno));
  } else if (!graph_file_write(descriptor, graph, error)) {
    close(descriptor);
    return -1;
  }
  return descriptor;
}

DescriptorPath descriptor_path(int descriptor) {
  DescriptorPath path;
  snprintf(path.text, sizeof path.text, "/proc/%d/fd/%d", getpid(), descriptor);
  return path;
}

static void take_size(Case *item, const Graph *graph) {
  item->objects = graph->objects;
  item->graph_bytes = graph_bytes(graph);
  item->object_bytes = 0;
  for (uint32_t object = 0; object < graph->objects; object++)
    item->object_bytes += graph_object_bytes(graph, object);
}

static bool read_file(Case *item, const Observer *observer, Error *error) {
  Source *source = item->source;
  Graph graph;
  observer->progress(0, source->name);
  if (!workload_load(source->text, &(WorkloadOptions){.roots = source->roots}, &graph, error))
    return false;
  if (*graph.origin.notice) observer->notice("%s: %s", source->name, graph.origin.notice);
  memcpy(source->root_names, graph.origin.root_names, sizeof source->root_names);
  take_size(item, &graph);
  source->descriptor = anonymous_graph_file(&graph, error);
  graph_free(&graph);
  return source->descriptor >= 0 || error_context(error, "%s", source->name);
}

static bool load(const Case *item, const Layout *layout, Graph *graph, Error *error) {
  const Source *source = item->source;
  WorkloadOptions options = {.copies = item->axis[COLUMN_COPIES].number, .layout = layout};
  if (!source->is_file) return workload_load(source->text, &options, graph, error);
  return workload_load(descriptor_path(source->descriptor).text, &options, graph, error) ||
         error_context(error, "%s", source->name);
}

bool source_survey(Case *item, const Observer *observer, Error *error) {
  if (!item->source->is_file) return true;
  if (item->source->descriptor < 0) {
    if (!read_file(item, observer, error)) return false;
    if (item->axis[COLUMN_COPIES].number == 1) return true;
  }
  Graph graph;
  if (!load(item, nullptr, &graph, error)) return false;
  take_size(item, &graph);
  graph_free(&graph);
  return true;
}

bool source_load(const Case *item, Graph *graph, Error *error) {
  const Layout *layout = (const Layout *)item->axis[COLUMN_LAYOUT].row;
  return load(item, item->source->names_layout ? nullptr : layout, graph, error);
}
