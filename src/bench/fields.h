/* The fields of each kind of Sample, by name. One table serves the result files' columns and the
 * pipe from an invocation, which two different builds can therefore share. */
#pragma once

#include "base/units.h"
#include "collect/sample.h"

typedef enum { FIELD_COUNT, FIELD_WORD, FIELD_TEXT } FieldType;

typedef struct {
  const char *name;
  size_t offset, bytes; /* in a Sample */
  FieldType type;
  const char *const *words; /* of an enum, nullptr-terminated */
} Field;

typedef struct {
  const char *name;
  const Field *fields; /* ends with one that has no name */
} SampleFormat;

extern const SampleFormat sample_formats[SAMPLE_FACT + 1];
extern const char *const status_words[], *const pause_words[], *const phase_words[];

/* Every figure is UNMEASURED and every text empty. */
Sample sample_blank(SampleKind kind);

/* Empty when UNMEASURED. It may be kept in `scratch`. */
const char *field_text(const Field *field, const Sample *sample, Quantity *scratch);

/* The reverse. False for a word that this build does not know. */
bool field_parse(const Field *field, const char *text, Sample *sample);
