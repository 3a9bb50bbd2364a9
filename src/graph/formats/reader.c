#include "graph/formats/reader.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/allocate.h"
#include "platform/limits.h"

/* Asking the kernel what is free takes several system calls, which a small array is not worth. */
enum { UNCHECKED_BYTES = 64 << 20 };

static bool has_suffix(const char *text, size_t length, const char *suffix) {
  return length >= strlen(suffix) &&
         strncasecmp(text + length - strlen(suffix), suffix, strlen(suffix)) == 0;
}

bool path_has_ending(const char *path, const char *ending) {
  size_t length = strlen(path);
  return has_suffix(path, has_suffix(path, length, ".gz") ? length - 3 : length, ending);
}

static bool check_room(size_t count, size_t item_bytes, Error *error) {
  double bytes = (double)count * (double)item_bytes;
  return bytes < UNCHECKED_BYTES || limits_check_memory(bytes, "reading the file", error);
}

bool reader_grow(void *array_address, size_t *capacity, size_t needed, size_t item_bytes,
                 Error *error) {
  return check_room(needed, item_bytes, error) &&
         array_reserve(array_address, capacity, needed, item_bytes, error);
}

void *reader_allocate(size_t count, size_t item_bytes, Error *error) {
  return check_room(count, item_bytes, error) ? allocate(count, item_bytes, error) : NULL;
}

bool reader_drop_repeated_roots(Graph *graph, Error *error) {
  bool *seen = allocate(graph->objects, sizeof *seen, error);
  if (!seen) return false;
  uint32_t kept = 0;
  for (uint32_t i = 0; i < graph->roots; i++) {
    uint32_t root = graph->root[i];
    if (!seen[root]) graph->root[kept++] = root;
    seen[root] = true;
  }
  graph->roots = kept;
  free(seen);
  return true;
}
