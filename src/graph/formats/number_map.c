#include "graph/formats/number_map.h"

#include <stdlib.h>

#include "graph/formats/reader.h"

bool number_map_grow(NumberMap *map, Error *error) {
  if (!reader_check_objects((uint64_t)map->count + 1, error)) return false;
  NumberMap grown = {.capacity = MAX(2 * map->capacity, 64), .count = map->count};
  grown.entries = reader_allocate(grown.capacity, sizeof *grown.entries, error);
  if (!grown.entries) return false;
  for (size_t i = 0; i < map->capacity; i++)
    if (map->entries[i].successor) *number_map_probe(&grown, map->entries[i].key) = map->entries[i];
  free(map->entries);
  *map = grown;
  return true;
}

void number_map_free(NumberMap *map) {
  free(map->entries);
  *map = (NumberMap){0};
}
