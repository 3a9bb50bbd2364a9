/* A chained hash table: the bucket array, then the entries bucket by bucket, each followed by its
 * value. Entries fall into buckets at random, so some buckets are null and some chains are long. */
#include <stdlib.h>

#include "graph/shapes/shape.h"

enum { LOAD };

static uint64_t bucket_count(uint64_t entries, const uint64_t *values) {
  return howmany(entries * SHAPE_ONE, MAX(values[LOAD], 1));
}

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  uint64_t entries = objects / 2;
  census_add(census, 1, bucket_count(entries, values));
  census_add(census, entries, 2 * entries);
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  uint64_t entries = objects / 2, buckets = bucket_count(entries, values);
  uint32_t *length = graph_array(buckets, sizeof *length, error);
  if (!length) return false;
  for (uint64_t i = 0; i < entries; i++) length[random_below(&builder->random, buckets)]++;
  builder_object(builder);
  for (uint64_t bucket = 0, entry = 1; bucket < buckets; entry += 2 * (uint64_t)length[bucket++])
    builder_slot(builder, length[bucket] > 0, entry);
  for (uint64_t bucket = 0, entry = 1; bucket < buckets; bucket++) {
    for (uint32_t left = length[bucket]; left > 0; left--, entry += 2) {
      bool has_value = entry + 1 < objects;
      builder_object(builder);
      builder_slot(builder, left > 1, entry + 2);
      builder_slot(builder, has_value, entry + 1);
      if (has_value) builder_object(builder);
    }
  }
  free(length);
  return true;
}

const Shape hash_shape = {
    {"hash", "a bucket array, chained entries and their values"},
    count,
    generate,
    {[LOAD] = {"load", "entries in a bucket, on average", "1", 0, GRAPH_MAX_OBJECTS, true}},
};
