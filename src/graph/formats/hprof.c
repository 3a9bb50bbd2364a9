/* HotSpot's binary heap dump, in two passes. The survey finds the classes and every object's
 * address; the second pass writes each reference straight into its slot as an index. So 64-bit
 * references are never stored, and an instance may come before its class. */
#include <inttypes.h>
#include <stdlib.h>

#include "graph/formats/hprof_classes.h"
#include "graph/formats/reader.h"

enum { STRING = 0x01, CLASS_NAME = 0x02, DUMP = 0x0C, DUMP_SEGMENT = 0x1C, DUMP_END = 0x2C };
enum { CLASS = 0x20, INSTANCE = 0x21, OBJECT_ARRAY = 0x22, PRIMITIVE_ARRAY = 0x23 };

/* An object's shape is its slot count or, for an instance, this bit and its class's number. */
constexpr uint32_t INSTANCE_OF = UINT32_C(1) << 31;

typedef struct {
  Input *input;
  Graph *graph;
  Error *error;
  HprofClasses classes;
  bool surveying;
  uint64_t record; /* the offset of the one being read */
  unsigned dumps;
  AddressList addresses, roots;
  uint32_t *shapes;
  size_t shape_capacity;
  Addresses index;
  Names labels;
} Hprof;

static bool recognise(const Input *input) { return input_starts_with(input, "JAVA PROFILE "); }

static bool survey_object(Hprof *hprof, uint64_t address, uint32_t shape) {
  if (!address) return input_fail_at(hprof->input, hprof->record, "an object has a null address");
  if (!reader_reserve(&hprof->shapes, &hprof->shape_capacity, hprof->addresses.count + 1,
                      sizeof *hprof->shapes, hprof->error))
    return false;
  hprof->shapes[hprof->addresses.count] = shape;
  return address_list_add(&hprof->addresses, address, hprof->error);
}

/* Gives the object its size, which is never zero, and returns its index. GRAPH_NULL on failure. */
static uint32_t place_object(Hprof *hprof, uint64_t address, uint64_t data_bytes, uint64_t slots) {
  Graph *graph = hprof->graph;
  uint32_t object = addresses_find(&hprof->index, address);
  if (object == GRAPH_NULL || graph->size[object] || graph_slot_count(graph, object) != slots) {
    input_fail_at(hprof->input, hprof->record, "two objects have the address 0x%" PRIx64, address);
    return GRAPH_NULL;
  }
  graph->size[object] = reader_size(graph, 2 * hprof->classes.id_bytes + data_bytes);
  return object;
}

static bool set_label(Hprof *hprof, uint32_t object, uint32_t label) {
  hprof->graph->origin.label[object] = label;
  return label != GRAPH_NULL;
}

static bool label_by_class(Hprof *hprof, uint32_t object, uint64_t class_id) {
  if (!hprof->graph->origin.label) return true;
  HprofClass *class = hprof_class(&hprof->classes, class_id);
  return class &&
         set_label(hprof, object, hprof_class_label(&hprof->classes, class, &hprof->labels));
}

static bool read_instance(Hprof *hprof) {
  static const char what[] = "an instance";
  Input *input = hprof->input;
  HprofClasses *classes = &hprof->classes;
  unsigned id = classes->id_bytes;
  const char *bytes = input_take(input, 2 * id + 8, what); /* address, trace, class, length */
  if (!bytes) return false;
  uint64_t address = hprof_id(bytes, id);
  uint32_t length = hprof_u32(bytes + 2 * id + 4);
  HprofClass *class = hprof_class(classes, hprof_id(bytes + id + 4, id));
  if (!class) return false;
  if (!class->first_instance) {
    class->first_instance = hprof->record;
    class->instance_bytes = length;
  }
  if (length > INPUT_WINDOW)
    return input_fail_at(input, hprof->record,
                         "an instance has %u bytes of fields; the limit is %d", length,
                         INPUT_WINDOW);
  if (length != class->instance_bytes)
    return input_fail_at(input, hprof->record,
                         "an instance has %u bytes of fields, but another of its class has %u",
                         length, class->instance_bytes);
  bytes = input_take(input, length, what);
  if (!bytes) return false;
  if (hprof->surveying)
    return survey_object(hprof, address, INSTANCE_OF | (uint32_t)(class - classes->items));

  Graph *graph = hprof->graph;
  uint32_t object = place_object(hprof, address, length, 1 + class->offsets);
  if (object == GRAPH_NULL) return false;
  uint32_t *slot = graph->target + graph->first_slot[object];
  *slot++ = class->object;
  for (uint32_t i = 0; i < class->offsets; i++)
    *slot++ = addresses_resolve(&hprof->index,
                                hprof_id(bytes + classes->offsets[class->first_offset + i], id));
  if (class->referent != GRAPH_NULL && hprof_id(bytes + class->referent, id))
    graph->origin.weak_references_dropped++;
  return label_by_class(hprof, object, class->id);
}

static bool read_object_array(Hprof *hprof) {
  static const char what[] = "an array of objects";
  Input *input = hprof->input;
  unsigned id = hprof->classes.id_bytes;
  const char *bytes = input_take(input, 2 * id + 8, what); /* address, trace, length, class */
  if (!bytes) return false;
  uint64_t address = hprof_id(bytes, id), class = hprof_id(bytes + id + 8, id);
  uint64_t length = hprof_u32(bytes + id + 4);
  if (!reader_check_slots(1 + length, hprof->error)) return input_locate(input, hprof->record);
  if (hprof->surveying)
    return survey_object(hprof, address, 1 + length) && input_skip(input, length * id, what);

  uint32_t object = place_object(hprof, address, length * id, 1 + length);
  if (object == GRAPH_NULL) return false;
  uint32_t *slot = hprof->graph->target + hprof->graph->first_slot[object];
  *slot++ = addresses_resolve(&hprof->index, class);
  while (length--) {
    bytes = input_take(input, id, what);
    if (!bytes) return false;
    *slot++ = addresses_resolve(&hprof->index, hprof_id(bytes, id));
  }
  return label_by_class(hprof, object, class);
}

static bool read_primitive_array(Hprof *hprof) {
  static const char what[] = "an array of primitives";
  Input *input = hprof->input;
  unsigned id = hprof->classes.id_bytes;
  const char *bytes = input_take(input, id + 9, what); /* address, trace, length, type */
  if (!bytes) return false;
  uint64_t address = hprof_id(bytes, id), length = hprof_u32(bytes + id + 4);
  uint8_t type = bytes[id + 8];
  if (type == HPROF_OBJECT) return input_fail_at(input, hprof->record, "%s holds objects", what);
  unsigned value_bytes = hprof_value_bytes(&hprof->classes, type);
  if (!value_bytes || !input_skip(input, length * value_bytes, what)) return false;
  if (hprof->surveying) return survey_object(hprof, address, 0);
  uint32_t object = place_object(hprof, address, length * value_bytes, 0);
  return object != GRAPH_NULL &&
         (!hprof->graph->origin.label ||
          set_label(hprof, object, hprof_array_label(type, &hprof->labels, hprof->error)));
}

/* Every root record is an address and then details that do not matter here. */
static bool read_root(Hprof *hprof, unsigned detail_bytes) {
  unsigned id = hprof->classes.id_bytes;
  const char *bytes = input_take(hprof->input, id + detail_bytes, "a root");
  return bytes &&
         (!hprof->surveying || address_list_add(&hprof->roots, hprof_id(bytes, id), hprof->error));
}

static bool read_heap_record(Hprof *hprof, uint8_t tag) {
  switch (tag) {
    case INSTANCE:
      return read_instance(hprof);
    case OBJECT_ARRAY:
      return read_object_array(hprof);
    case PRIMITIVE_ARRAY:
      return read_primitive_array(hprof);
    case CLASS:
      return hprof_read_class(&hprof->classes);
    case 0xFF: /* of unknown kind */
    case 0x05: /* system class */
    case 0x07: /* monitor */
      return read_root(hprof, 0);
    case 0x04: /* native stack */
    case 0x06: /* thread block */
      return read_root(hprof, 4);
    case 0x02: /* JNI local */
    case 0x03: /* Java frame */
    case 0x08: /* thread */
      return read_root(hprof, 8);
    case 0x01: /* JNI global */
      return read_root(hprof, hprof->classes.id_bytes);
    default:
      return input_fail_at(hprof->input, hprof->record, "unknown heap record 0x%02x", tag);
  }
}

static bool read_segment(Hprof *hprof, uint32_t length) {
  Input *input = hprof->input;
  uint64_t end = input_offset(input) + length;
  while (input_offset(input) < end) {
    hprof->record = input_offset(input);
    const char *tag = input_take(input, 1, "a heap dump segment");
    if (!tag || !read_heap_record(hprof, *tag)) return false;
  }
  return input_offset(input) == end ||
         input_fail_at(input, hprof->record, "a record runs past the end of its segment");
}

static bool read_header(Hprof *hprof) {
  enum { VERSION_BYTES = sizeof "JAVA PROFILE 1.0.2", TIME_BYTES = 8 };
  Input *input = hprof->input;
  const char *bytes = input_take(input, VERSION_BYTES + 4 + TIME_BYTES, "the header");
  if (!bytes) return false;
  if (memcmp(bytes, "JAVA PROFILE 1.0.1", VERSION_BYTES) != 0 &&
      memcmp(bytes, "JAVA PROFILE 1.0.2", VERSION_BYTES) != 0)
    return input_fail_at(input, 0, "unsupported hprof version; 1.0.1 and 1.0.2 are read");
  uint32_t id = hprof_u32(bytes + VERSION_BYTES);
  if (id != 4 && id != 8)
    return input_fail_at(input, VERSION_BYTES, "identifiers have %u bytes, not 4 or 8", id);
  hprof->classes.id_bytes = id;
  return true;
}

static bool read_record(Hprof *hprof, uint8_t tag, uint32_t length) {
  if ((tag == DUMP || tag == DUMP_SEGMENT) && hprof->dumps == 1) return read_segment(hprof, length);
  if (hprof->surveying && hprof->dumps <= 1) {
    if (tag == STRING) return hprof_read_string(&hprof->classes, length);
    if (tag == CLASS_NAME) return hprof_read_class_name(&hprof->classes, length);
  }
  return input_skip(hprof->input, length, "a record");
}

static bool read_pass(Hprof *hprof) {
  Input *input = hprof->input;
  bool in_segments = false;
  hprof->dumps = 0;
  if (!read_header(hprof)) return false;
  for (;;) {
    if (!input_fill(input, 1)) return false;
    if (!input_available(input)) break;
    const char *bytes = input_take(input, 9, "a record's header"); /* tag, time, length */
    if (!bytes) return false;
    uint8_t tag = bytes[0];
    if (tag == 0 || (tag > 0x0E && tag != DUMP_SEGMENT && tag != DUMP_END))
      return input_fail_at(input, input_offset(input) - 9, "unknown record 0x%02x", tag);
    hprof->dumps += tag == DUMP || (tag == DUMP_SEGMENT && !in_segments);
    if (tag == DUMP_SEGMENT || tag == DUMP_END) in_segments = tag == DUMP_SEGMENT;
    if (!read_record(hprof, tag, hprof_u32(bytes + 5))) return false;
  }
  if (in_segments) return input_require(input, 1, "the heap dump, before its end record");
  return hprof->dumps > 0 ||
         input_fail_at(input, input_offset(input), "the file ends before any heap dump");
}

static bool survey_classes(Hprof *hprof) {
  for (uint32_t i = 0; i < hprof->classes.ids.count; i++) {
    const HprofClass *class = &hprof->classes.items[i];
    if (class->defined && !survey_object(hprof, class->id, class->references)) return false;
  }
  return hprof_lay_out(&hprof->classes);
}

static bool make_room(Hprof *hprof, bool keep_labels) {
  Graph *graph = hprof->graph;
  AddressList *addresses = &hprof->addresses;
  if (!addresses_index(&hprof->index, addresses->items, addresses->count, hprof->error) ||
      !reader_allocate_objects(graph, hprof->index.objects, keep_labels, hprof->error))
    return false;
  for (size_t i = 0; i < addresses->count; i++) {
    uint32_t shape = hprof->shapes[i];
    graph->first_slot[addresses_find(&hprof->index, addresses->items[i]) + 1] =
        shape & INSTANCE_OF ? 1 + hprof->classes.items[shape & ~INSTANCE_OF].offsets : shape;
  }
  free(addresses->items);
  free(hprof->shapes);
  addresses->items = nullptr;
  hprof->shapes = nullptr;
  return reader_allocate_slots(graph, hprof->error);
}

static bool place_classes(Hprof *hprof) {
  Graph *graph = hprof->graph;
  const HprofClasses *classes = &hprof->classes;
  for (uint32_t i = 0; i < classes->ids.count; i++) {
    HprofClass *class = &classes->items[i];
    if (!class->defined) continue;
    uint32_t object = place_object(hprof, class->id, class->static_bytes, class->references);
    if (object == GRAPH_NULL) return false;
    class->object = object;
    for (size_t slot = 0; slot < class->references; slot++)
      graph->target[graph->first_slot[object] + slot] = addresses_resolve(
          &hprof->index, classes->references.items[class->first_reference + slot]);
    if (graph->origin.label &&
        !set_label(hprof, object,
                   names_add(&hprof->labels, span_of("java.lang.Class"), hprof->error)))
      return false;
  }
  return true;
}

static bool read_graph(Hprof *hprof, bool keep_labels) {
  Graph *graph = hprof->graph;
  if (!input_rewind(hprof->input) || !read_pass(hprof) || !survey_classes(hprof) ||
      !make_room(hprof, keep_labels) || !place_classes(hprof))
    return false;
  hprof->surveying = false;
  uint64_t file_bytes = input_offset(hprof->input);
  if (!input_rewind(hprof->input) || !read_pass(hprof)) return false;
  if (input_offset(hprof->input) != file_bytes)
    return error_set(hprof->error, "the file changed while it was being read");
  if (hprof->dumps > 1)
    reader_notice(graph, "the file holds %u heap dumps; only the first was read", hprof->dumps);
  if (keep_labels) names_give(&hprof->labels, &graph->origin);
  graph->origin.labels_are_types = keep_labels;
  return addresses_finish(&hprof->index, &hprof->roots, graph, hprof->error);
}

static bool read_dump(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  Hprof hprof = {
      .input = input, .graph = graph, .error = error, .classes.input = input, .surveying = true};
  bool succeeded = read_graph(&hprof, options->keep_labels);
  hprof_classes_free(&hprof.classes);
  free(hprof.addresses.items);
  free(hprof.roots.items);
  free(hprof.shapes);
  addresses_free(&hprof.index);
  names_free(&hprof.labels);
  return succeeded;
}

const Format hprof_format = {
    {"hprof", "a HotSpot heap dump, from jcmd GC.heap_dump or jmap"},
    .recognise = recognise,
    .read = read_dump,
};
