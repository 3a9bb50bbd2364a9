#include "graph/formats/edge_list_writer.h"

#include <csv.h>
#include <stdlib.h>

#include "base/allocate.h"
#include "graph/formats/edge_dialect.h"

enum { IS_ROOT = 1, IS_TARGET = 2 };

typedef struct {
  FILE *file;
  const Graph *graph;
  bool by_name;
  char *guarded;
  size_t guarded_capacity;
  Error *error;
} Writer;

/* Types, and the names in copies of a graph, do not tell objects apart. */
static bool check_names(Writer *writer) {
  const GraphOrigin *origin = &writer->graph->origin;
  if (!origin->label || origin->labels_are_types) return true;
  bool *used = allocate(origin->labels, sizeof *used, writer->error);
  if (!used) return false;
  uint32_t object = 0;
  while (object < writer->graph->objects && !used[origin->label[object]])
    used[origin->label[object++]] = true;
  writer->by_name = object == writer->graph->objects;
  free(used);
  return true;
}

static void write_index(FILE *file, uint32_t index) {
  char digits[10], *first = digits + sizeof digits;
  do *--first = (char)('0' + index % 10);
  while (index /= 10);
  fwrite_unlocked(first, 1, digits + sizeof digits - first, file);
}

static bool write_object(Writer *writer, uint32_t object) {
  if (!writer->by_name) {
    write_index(writer->file, object);
    return true;
  }
  const GraphOrigin *origin = &writer->graph->origin;
  Span name = span_of(origin->text + origin->offset[origin->label[object]]);
  /* An apostrophe keeps a spreadsheet from running the name, and the reader from taking it for a
   * comment. */
  if (strchr("=+-@\t\r\n'#%/", name.text[0])) {
    if (!array_reserve(&writer->guarded, &writer->guarded_capacity, name.length + 1, 1,
                       writer->error))
      return false;
    writer->guarded[0] = '\'';
    memcpy(writer->guarded + 1, name.text, name.length);
    name = (Span){writer->guarded, name.length + 1};
  }
  if (span_number(name) != NOT_A_NUMBER)
    fputs(name.text, writer->file);
  else
    csv_fwrite(writer->file, name.text, name.length);
  return true;
}

static bool write_row(Writer *writer, uint32_t source, uint32_t target, bool is_root) {
  if (!write_object(writer, source)) return false;
  putc_unlocked(',', writer->file);
  if (target != GRAPH_NULL && !write_object(writer, target)) return false;
  fputs_unlocked(is_root ? ",1\r\n" : ",\r\n", writer->file);
  return true;
}

static bool write_rows(Writer *writer, uint32_t object, uint8_t roles) {
  const Graph *graph = writer->graph;
  bool is_root = roles & IS_ROOT, has_row = false;
  for (uint64_t slot = graph->first_slot[object]; slot < graph->first_slot[object + 1]; slot++) {
    if (graph->target[slot] == GRAPH_NULL) continue;
    if (!write_row(writer, object, graph->target[slot], is_root && !has_row)) return false;
    has_row = true;
  }
  return has_row || roles == IS_TARGET || write_row(writer, object, GRAPH_NULL, is_root);
}

bool edge_list_write(FILE *file, const Graph *graph, Error *error) {
  Writer writer = {file, graph, .error = error};
  uint8_t *roles = allocate(graph->objects, sizeof *roles, error);
  if (!roles) return false;
  for (uint64_t slot = 0; slot < graph->slots; slot++)
    if (graph->target[slot] != GRAPH_NULL) roles[graph->target[slot]] = IS_TARGET;
  for (uint32_t i = 0; i < graph->roots; i++) roles[graph->root[i]] |= IS_ROOT;
  fputs("source,target," EXPORTED_ROOT_COLUMN "\r\n", file);
  bool written = check_names(&writer);
  for (uint32_t object = 0; written && object < graph->objects; object++)
    written = write_rows(&writer, object, roles[object]);
  free(roles);
  free(writer.guarded);
  return written;
}
