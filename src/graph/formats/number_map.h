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
  size_t capacity, hashed;
  /* Where keys prove small and dense, those below `direct_keys` index their successors here. */
  uint32_t *direct;
  size_t direct_keys;
  uint32_t count;
} NumberMap;

/* For a key that is not in the map. */
uint32_t number_map_insert(NumberMap *map, uint64_t key, Error *error);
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
  if (key < map->direct_keys) return map->direct[key] - 1;
  return map->capacity ? number_map_probe(map, key)->successor - 1 : GRAPH_NULL;
}

/* The key's number, which is the next one if the key is new. GRAPH_NULL on failure. */
static inline uint32_t number_map_add(NumberMap *map, uint64_t key, Error *error) {
  uint32_t number = number_map_find(map, key);
  return likely(number != GRAPH_NULL) ? number : number_map_insert(map, key, error);
}

/* GCC drops a call to a function that only prefetches, unless it has been inlined first. */
ALWAYS_INLINE void number_map_prefetch(const NumberMap *map, uint64_t key) {
  if (key < map->direct_keys)
    __builtin_prefetch(&map->direct[key]);
  else if (map->capacity)
    __builtin_prefetch(&map->entries[number_map_home(map, key)]);
}
