#include "graph/formats/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>

#include "base/allocate.h"
#include "platform/limits.h"
#include "platform/pages.h"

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

/* Readers index large arrays at random, so on small pages they would mostly wait for the TLB. */
static void advise_huge_pages(void *array, size_t bytes) {
  uintptr_t start = roundup((uintptr_t)array, HUGE_PAGE_BYTES), end = (uintptr_t)array + bytes;
  if (array && start + HUGE_PAGE_BYTES <= end)
    madvise((void *)start, (end - start) / HUGE_PAGE_BYTES * HUGE_PAGE_BYTES, MADV_HUGEPAGE);
}

bool reader_grow(void *array_address, size_t *capacity, size_t needed, size_t item_bytes,
                 Error *error) {
  if (!check_room(needed, item_bytes, error) ||
      !array_reserve(array_address, capacity, needed, item_bytes, error))
    return false;
  void *array;
  memcpy((void *)&array, array_address, sizeof array);
  advise_huge_pages(array, *capacity * item_bytes);
  return true;
}

bool reader_grow_columns(const ReaderColumn *columns, size_t count, size_t *capacity,
                         Error *error) {
  size_t doubled = MAX(2 * *capacity, 64);
  for (size_t i = 0; i < count; i++) {
    size_t own = *capacity;
    if (!reader_grow(columns[i].array_address, &own, doubled, columns[i].item_bytes, error))
      return false;
  }
  *capacity = doubled;
  return true;
}

void *reader_allocate(size_t count, size_t item_bytes, Error *error) {
  void *array = check_room(count, item_bytes, error) ? allocate(count, item_bytes, error) : nullptr;
  advise_huge_pages(array, count * item_bytes);
  return array;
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

bool reader_allocate_objects(Graph *graph, uint32_t objects, bool with_labels, Error *error) {
  graph->objects = objects;
  if (!check_room(objects, sizeof *graph->size + sizeof *graph->first_slot, error)) return false;
  graph->size = reader_allocate(objects, sizeof *graph->size, error);
  graph->first_slot = reader_allocate((size_t)objects + 1, sizeof *graph->first_slot, error);
  if (with_labels)
    graph->origin.label = reader_allocate(objects, sizeof *graph->origin.label, error);
  return graph->size && graph->first_slot && (!with_labels || graph->origin.label);
}

bool reader_allocate_slots(Graph *graph, Error *error) {
  uint64_t most = 0;
  for (uint32_t object = 0; object < graph->objects; object++) {
    most = MAX(most, graph->first_slot[object + 1]);
    graph->first_slot[object + 1] += graph->first_slot[object];
  }
  if (!reader_check_slots(most, error)) return false;
  graph->slots = graph->first_slot[graph->objects];
  graph->target = reader_allocate(graph->slots, sizeof *graph->target, error);
  return graph->target != nullptr;
}

bool reader_check_objects(uint64_t objects, Error *error) {
  return objects <= GRAPH_MAX_OBJECTS ||
         error_set(error, "%" PRIu64 " objects are more than the limit of %u", objects,
                   GRAPH_MAX_OBJECTS);
}

bool reader_check_slots(uint64_t slots, Error *error) {
  return slots <= GRAPH_MAX_OBJECT_SLOTS ||
         error_set(error, "an object has %" PRIu64 " slots; the limit is %u", slots,
                   GRAPH_MAX_OBJECT_SLOTS);
}

void reader_notice(Graph *graph, const char *format, ...) {
  char *notice = graph->origin.notice, text[sizeof graph->origin.notice];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  size_t used = strlen(notice);
  if (!strstr(notice, text))
    snprintf(notice + used, sizeof text - used, "%s%s", used ? "; " : "", text);
}
