/* The .graph file: a Graph's arrays and nothing else. docs/formats.md has the layout. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "graph/formats/reader.h"

static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are copied as they lie");

typedef struct {
  char magic[8];
  uint64_t objects, slots, roots;
} Header;

static const Header blank_header = {.magic = {'G', 'R', 'A', 'Y', 'S', 'E', 'T', '1'}};

enum { WORD = sizeof(uint32_t), WORDS_AT_ONCE = 4096 };

static bool recognise(const Input *input) { return input_starts_with(input, "GRAYSET"); }

static bool read_header(Input *input, Header *header) {
  const char *bytes = input_take(input, sizeof *header, "the header");
  if (!bytes) return false;
  memcpy(header, bytes, sizeof *header);
  if (memcmp(header->magic, blank_header.magic, sizeof header->magic) != 0)
    return input_fail_at(input, 7, "unsupported .graph version; this release reads GRAYSET1");
  if (!reader_check_objects(header->objects, input->error))
    return input_locate(input, offsetof(Header, objects));
  if (header->roots > UINT32_MAX)
    return input_fail_at(input, offsetof(Header, roots), "%" PRIu64 " roots; the limit is %u",
                         header->roots, UINT32_MAX);
  return true;
}

static bool read_words(Input *input, uint32_t **words, uint64_t count, const char *what) {
  size_t capacity = 0;
  if (!reader_reserve(words, &capacity, 1, WORD, input->error)) return false;
  for (uint64_t done = 0; done < count;) {
    size_t step = MIN(count - done, WORDS_AT_ONCE);
    const char *bytes = input_take(input, step * WORD, what);
    if (!bytes || !reader_reserve(words, &capacity, done + step, WORD, input->error)) return false;
    memcpy(*words + done, bytes, step * WORD);
    done += step;
  }
  return true;
}

/* The sizes have arrived by now, so the number of objects is no mere claim. */
static bool read_slot_counts(Input *input, Graph *graph) {
  graph->first_slot = reader_allocate((size_t)graph->objects + 1, sizeof(uint64_t), input->error);
  if (!graph->first_slot) return false;
  for (uint32_t object = 0; object < graph->objects; object++) {
    uint32_t count;
    const char *bytes = input_take(input, WORD, "the slot counts");
    if (!bytes) return false;
    memcpy(&count, bytes, WORD);
    if (!reader_check_slots(count, input->error))
      return input_locate(input, input_offset(input) - WORD);
    graph->first_slot[object + 1] = graph->first_slot[object] + count;
  }
  return graph->first_slot[graph->objects] == graph->slots ||
         input_fail_at(input, offsetof(Header, slots),
                       "the header says %" PRIu64 " slots, but the objects have %" PRIu64,
                       graph->slots, graph->first_slot[graph->objects]);
}

static bool read_indices(Input *input, uint32_t **indices, uint64_t count, uint32_t objects,
                         bool may_be_null, const char *what) {
  uint64_t start = input_offset(input);
  if (!read_words(input, indices, count, what)) return false;
  for (uint64_t i = 0; i < count; i++) {
    uint32_t index = (*indices)[i];
    if (index >= objects && !(may_be_null && index == GRAPH_NULL))
      return input_fail_at(input, start + i * WORD,
                           "one of %s is object %u, but there are only %u objects", what, index,
                           objects);
  }
  return true;
}

static bool read_graph(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  (void)options;
  Header header;
  if (!read_header(input, &header)) return false;
  *graph = (Graph){.objects = header.objects, .slots = header.slots, .roots = header.roots};
  if (!read_words(input, &graph->size, graph->objects, "the sizes") ||
      !read_slot_counts(input, graph) ||
      !read_indices(input, &graph->target, graph->slots, graph->objects, true, "the targets") ||
      !read_indices(input, &graph->root, graph->roots, graph->objects, false, "the roots") ||
      !input_fill(input, 1))
    return false;
  if (input_available(input))
    return input_fail_at(input, input_offset(input), "unexpected bytes follow the last root");
  return reader_drop_repeated_roots(graph, error);
}

static void write_words(FILE *file, const uint32_t *words, uint64_t count) {
  if (count) fwrite(words, WORD, count, file);
}

static bool write_graph(FILE *file, const Graph *graph, Error *error) {
  (void)error;
  Header header = blank_header;
  header.objects = graph->objects;
  header.slots = graph->slots;
  header.roots = graph->roots;
  fwrite(&header, sizeof header, 1, file);
  write_words(file, graph->size, graph->objects);
  for (uint32_t object = 0; object < graph->objects;) {
    uint32_t counts[WORDS_AT_ONCE], step = MIN(graph->objects - object, WORDS_AT_ONCE);
    for (uint32_t i = 0; i < step; i++) counts[i] = graph_slot_count(graph, object++);
    write_words(file, counts, step);
  }
  write_words(file, graph->target, graph->slots);
  write_words(file, graph->root, graph->roots);
  return true;
}

bool graph_file_write(int descriptor, const Graph *graph, Error *error) {
  int copy = dup(descriptor);
  FILE *file = copy < 0 ? nullptr : fdopen(copy, "w");
  bool written = file && write_graph(file, graph, error) && fflush(file) == 0 && !ferror(file);
  if (!written) error_set(error, "cannot write the graph: %s", strerror(errno));
  if (file)
    fclose(file);
  else if (copy >= 0)
    close(copy);
  return written;
}

const Format graph_file_format = {
    {"graph", ".graph: sizes, slots and roots, with no names or values; read and written"},
    .recognise = recognise,
    .read = read_graph,
    .ending = ".graph",
    .write = write_graph,
};
