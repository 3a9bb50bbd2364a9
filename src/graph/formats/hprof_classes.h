/* The classes of an hprof dump: their names, their own references, and where the references lie in
 * their instances. The records that say these things may come in any order. */
#pragma once

#include <endian.h>

#include "graph/formats/addresses.h"
#include "graph/formats/input.h"
#include "graph/formats/names.h"

enum { HPROF_OBJECT = 2, HPROF_TYPES = 12 };

typedef struct {
  uint64_t name;
  uint8_t type;
} HprofField;

typedef struct {
  uint64_t id, name, superclass;
  bool defined; /* by a class record, which gave the next five members */
  size_t first_field, fields;
  size_t first_reference, references;
  uint64_t static_bytes;
  uint32_t object; /* its own index in the graph */

  uint64_t first_instance; /* the offset of its record; 0 if the class has no instance */
  uint32_t instance_bytes;
  size_t first_offset;
  uint32_t offsets;  /* of the strong references among an instance's fields */
  uint32_t referent; /* the offset of the weak one, or GRAPH_NULL */
  uint32_t label;    /* GRAPH_NULL until it is asked for */
} HprofClass;

typedef struct {
  Input *input;
  unsigned id_bytes;
  NumberMap ids;
  HprofClass *items;
  HprofField *fields;
  uint32_t *offsets;
  size_t capacity, field_count, field_capacity, offset_count, offset_capacity;
  AddressList references;
  NumberMap string_ids;
  uint32_t *string_text; /* in `strings` */
  size_t string_capacity;
  Names strings;
} HprofClasses;

static inline uint32_t hprof_u32(const char *bytes) {
  uint32_t number;
  memcpy(&number, bytes, sizeof number);
  return be32toh(number);
}

static inline uint64_t hprof_id(const char *bytes, unsigned id_bytes) {
  if (id_bytes == 4) return hprof_u32(bytes);
  uint64_t id;
  memcpy(&id, bytes, sizeof id);
  return be64toh(id);
}

/* The size of a value of the type whose code was the last byte taken. 0 and an error if unknown. */
unsigned hprof_value_bytes(const HprofClasses *classes, uint8_t type);

/* The class with this identifier, added if it is new; valid until the next is. nullptr on failure.
 */
HprofClass *hprof_class(HprofClasses *classes, uint64_t id);

/* Each reads the body of a record. What is already known stays as it is, since a later dump may
 * use the same identifiers for other things. */
bool hprof_read_string(HprofClasses *classes, uint32_t length);
bool hprof_read_class_name(HprofClasses *classes, uint32_t length);
bool hprof_read_class(HprofClasses *classes);

/* Finds the offsets of every class that has an instance, once all records have been read. */
bool hprof_lay_out(HprofClasses *classes);

/* The number in `labels` of a type's name as Java source writes it. GRAPH_NULL on failure. */
uint32_t hprof_class_label(const HprofClasses *classes, HprofClass *class, Names *labels);
uint32_t hprof_array_label(uint8_t element_type, Names *labels, Error *error);

void hprof_classes_free(HprofClasses *classes);
