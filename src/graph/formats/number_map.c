#include "graph/formats/number_map.h"

#include <stdlib.h>
#include <string.h>

#include "graph/formats/reader.h"

/* Direct entries for each key so far: at worst, twice the memory of hashing them. */
enum { DIRECT_SPREAD = 16 };

static void put(NumberMap *map, NumberEntry entry) {
  if (entry.key < map->direct_keys) {
    map->direct[entry.key] = entry.successor;
  } else {
    *number_map_probe(map, entry.key) = entry;
    map->hashed++;
  }
}

/* Widens the direct table if that would take in most of the hashed keys. */
static bool widen_direct(NumberMap *map, Error *error) {
  size_t keys = (size_t)map->count * DIRECT_SPREAD, below = 0;
  for (size_t i = 0; i < map->capacity; i++)
    below += map->entries[i].successor && map->entries[i].key < keys;
  if (below <= map->hashed / 2) return true;
  uint32_t *direct = reader_allocate(keys, sizeof *direct, error);
  if (!direct) return false;
  if (map->direct) memcpy(direct, map->direct, map->direct_keys * sizeof *direct);
  free(map->direct);
  map->direct = direct;
  map->direct_keys = keys;
  return true;
}

static bool grow(NumberMap *map, Error *error) {
  size_t old_capacity = map->capacity, capacity = MAX(2 * old_capacity, 64);
  NumberEntry *old = map->entries, *entries = reader_allocate(capacity, sizeof *entries, error);
  if (!entries || !widen_direct(map, error)) {
    free(entries);
    return false;
  }
  map->entries = entries;
  map->capacity = capacity;
  map->hashed = 0;
  for (size_t i = 0; i < old_capacity; i++)
    if (old[i].successor) put(map, old[i]);
  free(old);
  return true;
}

uint32_t number_map_insert(NumberMap *map, uint64_t key, Error *error) {
  if (!reader_check_objects((uint64_t)map->count + 1, error) ||
      (map->hashed >= map->capacity / 4 * 3 && !grow(map, error)))
    return GRAPH_NULL;
  put(map, (NumberEntry){key, map->count + 1});
  return map->count++;
}

void number_map_free(NumberMap *map) {
  free(map->entries);
  free(map->direct);
  *map = (NumberMap){};
}
