/* A cache's recency list: entries that refer to the previous entry, the next and a value. Each is
 * followed by its value. */
#include "graph/shapes/shape.h"

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  (void)values;
  uint64_t entries = howmany(objects, 2);
  census_add(census, entries, 3 * entries);
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  (void)values, (void)error;
  for (uint64_t entry = 0; entry < objects; entry += 2) {
    bool has_value = entry + 1 < objects;
    builder_object(builder);
    builder_slot(builder, entry > 0, entry - 2);
    builder_slot(builder, entry + 2 < objects, entry + 2);
    builder_slot(builder, has_value, entry + 1);
    if (has_value) builder_object(builder);
  }
  return true;
}

const Shape lru_shape = {{"lru", "doubly linked entries with values"}, count, generate};
