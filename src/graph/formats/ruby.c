/* Ruby's ObjectSpace.dump_all: a JSON object a line, for each root set and each heap slot. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph/formats/addresses.h"
#include "graph/formats/json.h"
#include "graph/formats/names.h"
#include "graph/formats/reader.h"

/* Ruby's smallest slot, for a line that gives no size. */
enum { SLOT_BYTES = 40 };

typedef struct {
  uint64_t offset, class, bytes;
  size_t first_reference, references;
  uint32_t type, name; /* in `labels`; only classes and modules have a name */
} Line;

typedef struct {
  Json json;
  Error *error;
  Line line; /* the one being read */
  uint64_t address;
  bool has_roots;
  Line *lines; /* those that are objects */
  size_t line_capacity;
  AddressList addresses, references, roots;
  Names labels;
  Addresses index;
} Dump;

static bool recognise(const Input *input) {
  Span key = json_first_key(input);
  return span_is(key, "address") || span_is(key, "type");
}

static bool parse_address(Span text, uint64_t *address, Error *error) {
  *address = 0;
  if (span_is(text, "(nil)") || span_is(text, "0")) return true; /* null, as printf writes it */
  bool valid = span_starts_with(text, "0x") && text.length > 2 && text.length <= 18;
  for (size_t i = 2; valid && i < text.length; i++) {
    unsigned digit = (unsigned char)text.text[i] - '0';
    unsigned letter = ((unsigned char)text.text[i] | ('a' - 'A')) - 'a';
    valid = digit < 10 || letter < 6;
    *address = *address << 4 | (digit < 10 ? digit : letter + 10);
  }
  return valid || error_set(error, "\"%.*s\" is not an address", SPAN_SHOWN(text));
}

static bool fail_line(const Dump *dump) {
  return error_set(dump->error, "not a line of a Ruby heap dump: a JSON object with a \"type\"");
}

/* Refuses anything but a string where an address belongs. */
static bool check_not_address(const Dump *dump, unsigned references_depth) {
  const Json *json = &dump->json;
  bool wanted = (json->depth >= references_depth && json_key_is(json, 0, "references")) ||
                json_key_is(json, 0, "address") || json_key_is(json, 0, "class");
  return !wanted || error_set(dump->error, "\"%s\" must hold addresses as strings", json->key[0]);
}

static bool on_open(Json *json) {
  Dump *dump = (Dump *)json;
  if (json->depth > 0) return check_not_address(dump, 2);
  dump->address = 0;
  dump->line = (Line){.offset = json_offset(json) - 1,
                      .bytes = SLOT_BYTES,
                      .first_reference = dump->references.count,
                      .type = GRAPH_NULL,
                      .name = GRAPH_NULL};
  return true;
}

static bool on_number(Json *json, uint64_t number) {
  Dump *dump = (Dump *)json;
  if (json->depth == 0) return fail_line(dump);
  if (json->depth > 1 || !json_key_is(json, 0, "memsize")) return check_not_address(dump, 1);
  dump->line.bytes = number;
  return number != NOT_A_NUMBER || error_set(dump->error, "\"memsize\" is not a size");
}

static bool add_label(Dump *dump, Span text, uint32_t *label) {
  *label = names_add(&dump->labels, text, dump->error);
  return *label != GRAPH_NULL;
}

static bool type_is(const Dump *dump, const char *type) {
  return dump->line.type != GRAPH_NULL &&
         strcmp(names_text(&dump->labels, dump->line.type), type) == 0;
}

static bool on_string(Json *json, Span text) {
  Dump *dump = (Dump *)json;
  uint64_t address;
  if (json->depth == 0) return fail_line(dump);
  if (json_key_is(json, 0, "references"))
    return parse_address(text, &address, dump->error) &&
           address_list_add(&dump->references, address, dump->error);
  if (json->depth > 1) return true;
  if (json_key_is(json, 0, "address")) return parse_address(text, &dump->address, dump->error);
  if (json_key_is(json, 0, "class")) return parse_address(text, &dump->line.class, dump->error);
  if (json_key_is(json, 0, "type")) return add_label(dump, text, &dump->line.type);
  if (json_key_is(json, 0, "name") && (type_is(dump, "CLASS") || type_is(dump, "MODULE")))
    return add_label(dump, text, &dump->line.name);
  return true;
}

static bool on_close(Json *json) {
  Dump *dump = (Dump *)json;
  Line *line = &dump->line;
  if (json->depth > 0) return true;
  if (line->type == GRAPH_NULL) return fail_line(dump);
  line->references = dump->references.count - line->first_reference;
  if (type_is(dump, "ROOT")) {
    dump->has_roots = true;
    for (size_t i = line->first_reference; i < dump->references.count; i++)
      if (!address_list_add(&dump->roots, dump->references.items[i], dump->error)) return false;
    return true;
  }
  if (!dump->address || type_is(dump, "SHAPE")) return true;
  if (!reader_check_slots(line->references + 1, dump->error) ||
      !reader_reserve(&dump->lines, &dump->line_capacity, dump->addresses.count + 1, sizeof *line,
                      dump->error))
    return false;
  dump->lines[dump->addresses.count] = *line;
  return address_list_add(&dump->addresses, dump->address, dump->error);
}

/* Sets each object's size and slot count, and notes which line describes it. */
static bool place_lines(const Dump *dump, const Line **line_of, Graph *graph) {
  for (size_t i = 0; i < dump->addresses.count; i++) {
    const Line *line = &dump->lines[i];
    uint32_t object = addresses_find(&dump->index, dump->addresses.items[i]);
    if (line_of[object])
      return input_fail_at(dump->json.input, line->offset,
                           "a second object at 0x%" PRIx64 "; were two dumps joined?",
                           dump->addresses.items[i]);
    line_of[object] = line;
    graph->size[object] = reader_size(graph, line->bytes);
    graph->first_slot[object + 1] = (line->class != 0) + line->references;
  }
  return reader_allocate_slots(graph, dump->error);
}

static void fill_objects(Dump *dump, const Line *const *line_of, Graph *graph) {
  uint32_t *slot = graph->target;
  for (uint32_t object = 0; object < graph->objects; object++) {
    const Line *line = line_of[object];
    uint32_t class = addresses_resolve(&dump->index, line->class);
    if (line->class) *slot++ = class;
    for (size_t i = 0; i < line->references; i++)
      *slot++ = addresses_resolve(&dump->index, dump->references.items[line->first_reference + i]);
    if (!graph->origin.label) continue;
    /* An IMEMO is internal to Ruby: its class is the one that it describes, not its own. */
    bool named = class != GRAPH_NULL && line_of[class]->name != GRAPH_NULL &&
                 strcmp(names_text(&dump->labels, line->type), "IMEMO") != 0;
    graph->origin.label[object] = named ? line_of[class]->name : line->type;
  }
}

static bool read_graph(Dump *dump, Input *input, bool keep_labels, Graph *graph) {
  static const JsonEvents events = {on_open, on_close, on_number, on_string, .many_values = true};
  Error *error = dump->error;
  if (!json_parse(&dump->json, input, &events)) return false;
  if (!dump->has_roots)
    return input_fail_at(input, input_offset(input),
                         "the dump has no ROOT lines; use ObjectSpace.dump_all without since:");
  if (!addresses_index(&dump->index, dump->addresses.items, dump->addresses.count, error) ||
      !reader_allocate_objects(graph, dump->index.objects, keep_labels, error))
    return false;
  const Line **line_of = reader_allocate(graph->objects, sizeof *line_of, error);
  bool placed = line_of && place_lines(dump, line_of, graph);
  if (placed) fill_objects(dump, line_of, graph);
  free((void *)line_of);
  if (keep_labels) names_give(&dump->labels, &graph->origin);
  graph->origin.labels_are_types = keep_labels;
  return placed && addresses_finish(&dump->index, &dump->roots, graph, error);
}

static bool read_dump(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  Dump dump = {.error = error};
  bool succeeded = read_graph(&dump, input, options->keep_labels, graph);
  free(dump.lines);
  free(dump.addresses.items);
  free(dump.references.items);
  free(dump.roots.items);
  names_free(&dump.labels);
  addresses_free(&dump.index);
  return succeeded;
}

const Format ruby_format = {
    {"ruby", "a Ruby heap from ObjectSpace.dump_all"},
    .recognise = recognise,
    .read = read_dump,
};
