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

/* A second generator runs ahead of the first, to prefetch the buckets that it will draw. */
static void deal_entries(uint32_t *length, uint64_t buckets, uint64_t entries, Random random) {
  Random ahead = random;
  for (unsigned i = 0; i < GRAPH_AHEAD; i++) random_next(&ahead);
  for (uint64_t i = 0; i < entries; i++) {
    __builtin_prefetch(&length[random_below(&ahead, buckets)], 1);
    length[random_below(&random, buckets)]++;
  }
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  uint64_t entries = objects / 2, buckets = bucket_count(entries, values);
  uint32_t *length = graph_array(buckets, sizeof *length, error);
  bool *starts_chain = graph_array(entries + 1, sizeof *starts_chain, error);
  bool allocated = length && starts_chain;
  if (allocated) {
    deal_entries(length, buckets, entries, builder->random);
    builder_object(builder);
    for (uint64_t bucket = 0, first = 0; bucket < buckets; bucket++) {
      builder_slot(builder, length[bucket] > 0, 1 + 2 * first);
      first += length[bucket];
      starts_chain[first] = true;
    }
    for (uint64_t entry = 1; entry < objects; entry += 2) {
      bool has_value = entry + 1 < objects;
      builder_object(builder);
      builder_slot(builder, !starts_chain[entry / 2 + 1], entry + 2);
      builder_slot(builder, has_value, entry + 1);
      if (has_value) builder_object(builder);
    }
  }
  free(length);
  free(starts_chain);
  return allocated;
}

const Shape hash_shape = {
    {"hash", "a bucket array, chained entries and their values"},
    count,
    generate,
    {[LOAD] = {"load", "entries in a bucket, on average", "1", 0, GRAPH_MAX_OBJECTS, true}},
};
