/* Numbers distinct 64-bit keys 0, 1, 2 and so on, in the order in which they first appear.
 * All zeros is an empty map. */
#pragma once

#include "base/random.h"
#include "graph/graph.h"

typedef struct __attribute__((packed, aligned(4))) {
  uint64_t key;
  uint32_t successor; /* the key's number plus one, so that zeroed memory is free entries */
} NumberEntry;

typedef struct {
  NumberEntry *entries; /* open addressing, at most three quarters full */
  size_t capacity;
  uint32_t count;
} NumberMap;

bool number_map_grow(NumberMap *map, Error *error);
void number_map_free(NumberMap *map);

/* By the hash's high bits, so that growing reads and writes both tables in order. */
static inline size_t number_map_home(const NumberMap *map, uint64_t key) {
  return (size_t)(((unsigned __int128)random_mix(key) * map->capacity) >> 64);
}

/* The key's entry, or the free one where it belongs. */
static inline NumberEntry *number_map_probe(const NumberMap *map, uint64_t key) {
  size_t at = number_map_home(map, key);
  while (map->entries[at].successor && map->entries[at].key != key)
    at = (at + 1) & (map->capacity - 1);
  return &map->entries[at];
}

/* The key's number, or GRAPH_NULL. */
static inline uint32_t number_map_find(const NumberMap *map, uint64_t key) {
  return map->capacity ? number_map_probe(map, key)->successor - 1 : GRAPH_NULL;
}

/* The key's number, which is the next one if the key is new. GRAPH_NULL on failure. */
static inline uint32_t number_map_add(NumberMap *map, uint64_t key, Error *error) {
  if (unlikely(map->count >= MIN(map->capacity / 4 * 3, GRAPH_MAX_OBJECTS)) &&
      !number_map_grow(map, error))
    return GRAPH_NULL;
  NumberEntry *entry = number_map_probe(map, key);
  if (!entry->successor) *entry = (NumberEntry){key, ++map->count};
  return entry->successor - 1;
}

static inline void number_map_prefetch(const NumberMap *map, uint64_t key) {
  if (map->capacity) __builtin_prefetch(&map->entries[number_map_home(map, key)]);
}
