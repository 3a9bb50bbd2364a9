/* What must hold for any bytes at all. The libFuzzer targets and the seeded test both check it. */
#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "graph/formats/reader.h"

/* A file in memory, under a name with a chosen ending. */
typedef struct {
  char folder[32], path[64];
  FILE *file;
} Scratch;

static bool scratch_open(Scratch *scratch, const char *ending) {
  char target[32];
  *scratch = (Scratch){"/tmp/grayset-fuzz-XXXXXX", .file = fdopen(memfd_create("input", 0), "w")};
  if (!scratch->file || !mkdtemp(scratch->folder)) return false;
  snprintf(scratch->path, sizeof scratch->path, "%s/input%s", scratch->folder, ending);
  snprintf(target, sizeof target, "/proc/self/fd/%d", fileno(scratch->file));
  return symlink(target, scratch->path) == 0;
}

static void scratch_close(Scratch *scratch) {
  fclose(scratch->file);
  unlink(scratch->path);
  rmdir(scratch->folder);
}

static bool scratch_empty(Scratch *scratch) {
  return fseek(scratch->file, 0, SEEK_SET) == 0 && ftruncate(fileno(scratch->file), 0) == 0;
}

static bool scratch_fill(Scratch *scratch, const void *bytes, size_t count) {
  return scratch_empty(scratch) && fwrite(bytes, 1, count, scratch->file) == count &&
         fflush(scratch->file) == 0;
}

static uint64_t count_references(const Graph *graph) {
  uint64_t references = 0;
  for (uint64_t slot = 0; slot < graph->slots; slot++)
    references += graph->target[slot] != GRAPH_NULL;
  return references;
}

static const char *check_graph(const Graph *graph) {
  const GraphOrigin *origin = &graph->origin;
  if (!graph->objects || graph->first_slot[0] || graph->first_slot[graph->objects] != graph->slots)
    return "the slots do not add up";
  for (uint32_t object = 0; object < graph->objects; object++) {
    if (graph->first_slot[object] > graph->first_slot[object + 1]) return "slots out of order";
    if (origin->label && (origin->label[object] >= origin->labels ||
                          strlen(origin->text + origin->offset[origin->label[object]]) > 1 << 24))
      return "a label is out of range";
  }
  for (uint64_t slot = 0; slot < graph->slots; slot++)
    if (graph->target[slot] >= graph->objects && graph->target[slot] != GRAPH_NULL)
      return "a target is out of range";
  for (uint32_t i = 0; i < graph->roots; i++) {
    if (graph->root[i] >= graph->objects) return "a root is out of range";
    for (uint32_t earlier = 0; earlier < i; earlier++)
      if (graph->root[earlier] == graph->root[i]) return "a root is repeated";
  }
  return nullptr;
}

static bool same_items(const void *a, const void *b, size_t bytes) {
  return !bytes || memcmp(a, b, bytes) == 0;
}

static bool same_graph(const Graph *a, const Graph *b) {
  return a->objects == b->objects && a->slots == b->slots && a->roots == b->roots &&
         same_items(a->size, b->size, a->objects * sizeof *a->size) &&
         same_items(a->first_slot, b->first_slot, a->objects * sizeof *a->first_slot) &&
         same_items(a->target, b->target, a->slots * sizeof *a->target) &&
         same_items(a->root, b->root, a->roots * sizeof *a->root);
}

/* Writes the graph over the input, and reads it back. */
static const char *check_export(Scratch *scratch, const Format *format, const Graph *graph) {
  Error error;
  Graph copy;
  if (!scratch_empty(scratch) || !format->write(scratch->file, graph, &error) ||
      fflush(scratch->file) != 0 || !format_read(scratch->path, &(ReadOptions){}, &copy, &error))
    return "an export does not read back";
  bool kept = format == &graph_file_format
                  ? same_graph(graph, &copy)
                  : copy.objects == graph->objects && copy.roots == graph->roots &&
                        copy.slots == count_references(graph);
  graph_free(&copy);
  return kept ? nullptr : "an export reads back as another graph";
}

/* Reads the scratch file, whose ending is .csv. Returns what is wrong, or nullptr. */
static const char *exercise(Scratch *scratch, bool *accepted) {
  enum { LARGE = 10000 }; /* a few bytes of a matrix can ask for millions of vertices */
  Error error = {""};
  Graph plain, labelled = {};
  *accepted = format_read(scratch->path, &(ReadOptions){}, &plain, &error);
  if (!*accepted)
    return strstr(error.message, ": byte offset ") || strstr(error.message, ": line ") ||
                   strstr(error.message, ": unsupported format")
               ? nullptr
               : "an error does not say where";
  const char *fault = check_graph(&plain);
  if (!fault && plain.objects < LARGE) {
    if (!format_read(scratch->path, &(ReadOptions){.keep_labels = true}, &labelled, &error) ||
        !same_graph(&plain, &labelled))
      fault = "keeping labels changes the graph";
    if (!fault) fault = check_graph(&labelled);
    if (!fault) fault = check_export(scratch, &graph_file_format, &labelled);
    if (!fault) fault = check_export(scratch, &edge_list_format, &labelled);
  }
  graph_free(&plain);
  graph_free(&labelled);
  return fault;
}
