/* The axes along which cases vary. This one table serves options, suites, --help and `list`. */
#pragma once

#include "bench/case.h"

typedef struct {
  LeadingColumn column; /* which also names the option */
  const char *summary;
  const ChoiceTable *tables[2]; /* of its rows; none on an axis of numbers */
  unsigned min, max, usual;     /* on an axis of numbers */
  /* May read only the axes that come earlier in the table. nullptr: it always applies. */
  bool (*applies)(const Case *item);
} Axis;

extern const Axis axes[];
extern const size_t axis_count;

static inline const char *axis_name(const Axis *axis) { return leading_columns[axis->column]; }

/* The axis's built-in rows, the default first; nullptr past the last. */
const Choice *axis_row(const Axis *axis, size_t index);

/* The parameters of every row of every axis; nullptr past the last. Rows may share one. */
Parameter *axes_parameter(size_t index);
