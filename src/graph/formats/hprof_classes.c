#include "graph/formats/hprof_classes.h"

#include <inttypes.h>
#include <stdlib.h>

#include "graph/formats/reader.h"

enum { MAX_NAME_BYTES = 512, MAX_SUPERCLASSES = 1000, MAX_DIMENSIONS = 255 };

static const struct {
  const char *name;
  char descriptor;
  unsigned bytes;
} primitives[HPROF_TYPES] = {
    [4] = {"boolean", 'Z', 1}, {"char", 'C', 2},  {"float", 'F', 4}, {"double", 'D', 8},
    {"byte", 'B', 1},          {"short", 'S', 2}, {"int", 'I', 4},   {"long", 'J', 8},
};

static const char in_class[] = "a class record";

unsigned hprof_value_bytes(const HprofClasses *classes, uint8_t type) {
  if (type == HPROF_OBJECT) return classes->id_bytes;
  if (type < HPROF_TYPES && primitives[type].bytes) return primitives[type].bytes;
  return input_fail_at(classes->input, input_offset(classes->input) - 1, "unknown value type %u",
                       type);
}

HprofClass *hprof_class(HprofClasses *classes, uint64_t id) {
  uint32_t number = number_map_find(&classes->ids, id);
  if (likely(number != GRAPH_NULL)) return &classes->items[number];
  Error *error = classes->input->error;
  number = number_map_add(&classes->ids, id, error);
  if (number == GRAPH_NULL || !reader_reserve(&classes->items, &classes->capacity,
                                              (size_t)number + 1, sizeof *classes->items, error))
    return nullptr;
  classes->items[number] = (HprofClass){.id = id, .referent = GRAPH_NULL, .label = GRAPH_NULL};
  return &classes->items[number];
}

static bool fail_short(const HprofClasses *classes, const char *record) {
  return input_fail_at(classes->input, input_offset(classes->input) - 4, "%s is too short", record);
}

bool hprof_read_string(HprofClasses *classes, uint32_t length) {
  static const char what[] = "a string record";
  Input *input = classes->input;
  if (length < classes->id_bytes) return fail_short(classes, what);
  size_t kept = MIN(length - classes->id_bytes, MAX_NAME_BYTES);
  const char *bytes = input_take(input, classes->id_bytes + kept, what);
  if (!bytes) return false;
  uint32_t text =
      names_add(&classes->strings, (Span){bytes + classes->id_bytes, kept}, input->error);
  uint32_t known = classes->string_ids.count;
  uint32_t string =
      number_map_add(&classes->string_ids, hprof_id(bytes, classes->id_bytes), input->error);
  if (text == GRAPH_NULL || string == GRAPH_NULL ||
      !reader_reserve(&classes->string_text, &classes->string_capacity, (size_t)string + 1,
                      sizeof *classes->string_text, input->error))
    return false;
  if (string == known) classes->string_text[string] = text;
  return input_skip(input, length - classes->id_bytes - kept, what);
}

static Span string_of(const HprofClasses *classes, uint64_t id) {
  uint32_t string = number_map_find(&classes->string_ids, id);
  return span_of(string == GRAPH_NULL
                     ? "(unnamed)"
                     : names_text(&classes->strings, classes->string_text[string]));
}

bool hprof_read_class_name(HprofClasses *classes, uint32_t length) {
  static const char what[] = "a class's name record";
  unsigned id = classes->id_bytes, needed = 2 * id + 8; /* serial, class, trace, name */
  if (length < needed) return fail_short(classes, what);
  const char *bytes = input_take(classes->input, needed, what);
  HprofClass *class = bytes ? hprof_class(classes, hprof_id(bytes + 4, id)) : nullptr;
  if (!class) return false;
  if (!class->name) class->name = hprof_id(bytes + id + 8, id);
  return input_skip(classes->input, length - needed, what);
}

static bool read_count(Input *input, unsigned *count) {
  const char *bytes = input_take(input, 2, in_class);
  if (bytes) *count = (uint8_t)bytes[0] << 8 | (uint8_t)bytes[1];
  return bytes != nullptr;
}

/* Reads the constants or the statics: each is a key, a type and a value. */
static bool read_values(HprofClasses *classes, unsigned key_bytes, HprofClass *class) {
  Input *input = classes->input;
  unsigned count;
  if (!read_count(input, &count)) return false;
  while (count--) {
    const char *bytes = input_take(input, key_bytes + 1, in_class);
    if (!bytes) return false;
    uint8_t type = bytes[key_bytes];
    unsigned value_bytes = hprof_value_bytes(classes, type);
    bytes = value_bytes ? input_take(input, value_bytes, in_class) : nullptr;
    if (!bytes) return false;
    class->static_bytes += value_bytes;
    if (type == HPROF_OBJECT &&
        !address_list_add(&classes->references, hprof_id(bytes, value_bytes), input->error))
      return false;
  }
  return true;
}

static bool read_fields(HprofClasses *classes) {
  Input *input = classes->input;
  unsigned count, id = classes->id_bytes;
  if (!read_count(input, &count)) return false;
  while (count--) {
    const char *bytes = input_take(input, id + 1, in_class);
    if (!bytes || !hprof_value_bytes(classes, bytes[id]) ||
        !reader_reserve(&classes->fields, &classes->field_capacity, classes->field_count + 1,
                        sizeof *classes->fields, input->error))
      return false;
    classes->fields[classes->field_count++] = (HprofField){hprof_id(bytes, id), bytes[id]};
  }
  return true;
}

bool hprof_read_class(HprofClasses *classes) {
  enum { LINKS = 4, RESERVED = 2 }; /* superclass, loader, signers and protection domain */
  Input *input = classes->input;
  unsigned id = classes->id_bytes;
  const char *bytes = input_take(input, id + 4 + (LINKS + RESERVED) * id + 4, in_class);
  if (!bytes) return false;
  if (!hprof_id(bytes, id))
    return input_fail_at(input, input_offset(input), "a class has the null identifier");
  HprofClass *known = hprof_class(classes, hprof_id(bytes, id));
  if (!known) return false;
  HprofClass class = *known;
  class.defined = true;
  class.superclass = hprof_id(bytes + id + 4, id);
  class.first_field = classes->field_count;
  class.first_reference = classes->references.count;
  for (unsigned link = 0; link < LINKS; link++)
    if (!address_list_add(&classes->references, hprof_id(bytes + id + 4 + link * id, id),
                          input->error))
      return false;
  if (!read_values(classes, 2, &class) || !read_values(classes, id, &class) ||
      !read_fields(classes))
    return false;
  class.fields = classes->field_count - class.first_field;
  class.references = classes->references.count - class.first_reference;
  if (!known->defined) *known = class;
  return true;
}

/* Adds the fields that `owner` declares to the layout of `class`, from offset *bytes on. */
static bool add_fields(HprofClasses *classes, HprofClass *class, const HprofClass *owner,
                       uint64_t *bytes) {
  Span name = string_of(classes, owner->name);
  bool is_reference =
      span_is(name, "java/lang/ref/Reference") || span_is(name, "java.lang.ref.Reference");
  for (size_t i = 0; i < owner->fields && *bytes <= class->instance_bytes; i++) {
    const HprofField *field = &classes->fields[owner->first_field + i];
    uint32_t offset = (uint32_t)*bytes;
    *bytes += hprof_value_bytes(classes, field->type);
    if (field->type != HPROF_OBJECT) continue;
    if (is_reference && span_is(string_of(classes, field->name), "referent")) {
      class->referent = offset;
      continue;
    }
    if (!reader_reserve(&classes->offsets, &classes->offset_capacity, classes->offset_count + 1,
                        sizeof *classes->offsets, classes->input->error))
      return false;
    classes->offsets[classes->offset_count++] = offset;
    class->offsets++;
  }
  return true;
}

static bool lay_out_class(HprofClasses *classes, HprofClass *class) {
  const Input *input = classes->input;
  class->first_offset = classes->offset_count;
  uint64_t bytes = 0, id = class->id;
  for (unsigned depth = 0; id || depth == 0; depth++) {
    uint32_t owner = number_map_find(&classes->ids, id);
    if (owner == GRAPH_NULL || !classes->items[owner].defined)
      return input_fail_at(input, class->first_instance,
                           "this instance's %s 0x%" PRIx64 " is not in the dump",
                           depth ? "superclass" : "class", id);
    if (depth > MAX_SUPERCLASSES)
      return input_fail_at(input, class->first_instance,
                           "this instance's superclasses form a cycle, or pass the limit of %d",
                           MAX_SUPERCLASSES);
    if (!add_fields(classes, class, &classes->items[owner], &bytes)) return false;
    id = classes->items[owner].superclass;
  }
  return bytes == class->instance_bytes ||
         input_fail_at(input, class->first_instance,
                       "this instance has %u bytes of fields, but its class declares %s",
                       class->instance_bytes, bytes < class->instance_bytes ? "fewer" : "more");
}

bool hprof_lay_out(HprofClasses *classes) {
  for (uint32_t i = 0; i < classes->ids.count; i++)
    if (classes->items[i].first_instance && !lay_out_class(classes, &classes->items[i]))
      return false;
  return true;
}

static uint32_t add_label(Span element, unsigned dimensions, Names *labels, Error *error) {
  char text[MAX_NAME_BYTES + 2 * MAX_DIMENSIONS], *end = text;
  for (size_t i = 0; i < element.length; i++)
    *end++ = element.text[i] == '/' ? '.' : element.text[i];
  while (dimensions--) end = mempcpy(end, "[]", 2);
  return names_add(labels, (Span){text, end - text}, error);
}

uint32_t hprof_class_label(const HprofClasses *classes, HprofClass *class, Names *labels) {
  if (class->label != GRAPH_NULL) return class->label;
  Span name = string_of(classes, class->name);
  unsigned dimensions = MIN(strspn(name.text, "["), MAX_DIMENSIONS);
  name = span_after(name, dimensions);
  if (dimensions && span_starts_with(name, "L") && span_ends_with(name, ";"))
    name = (Span){name.text + 1, name.length - 2};
  for (unsigned type = 0; dimensions && name.length == 1 && type < HPROF_TYPES; type++)
    if (name.text[0] == primitives[type].descriptor) name = span_of(primitives[type].name);
  class->label = add_label(name, dimensions, labels, classes->input->error);
  return class->label;
}

uint32_t hprof_array_label(uint8_t element_type, Names *labels, Error *error) {
  return add_label(span_of(primitives[element_type].name), 1, labels, error);
}

void hprof_classes_free(HprofClasses *classes) {
  number_map_free(&classes->ids);
  free(classes->items);
  free(classes->fields);
  free(classes->offsets);
  free(classes->references.items);
  number_map_free(&classes->string_ids);
  free(classes->string_text);
  names_free(&classes->strings);
}
