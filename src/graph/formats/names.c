#include "graph/formats/names.h"

#include <stdlib.h>

#include "graph/formats/reader.h"

uint64_t name_hash(Span name) {
  uint64_t hash = random_mix(name.length);
  for (size_t at = 0; at < name.length; at += sizeof hash) {
    uint64_t word = 0;
    memcpy(&word, name.text + at, MIN(sizeof word, name.length - at));
    hash = random_mix(hash ^ word);
  }
  return hash | NAME_KEY_HASHED;
}

/* Moves *key past the keys that other names with the same hash have taken. */
static uint32_t find(const Names *names, uint64_t *key, Span name) {
  for (;; *key = (*key + 1) | NAME_KEY_HASHED) {
    uint32_t number = number_map_find(&names->map, *key);
    if (number == GRAPH_NULL || !(*key & NAME_KEY_HASHED) ||
        span_is(name, names_text(names, number)))
      return number;
  }
}

/* Text is kept with a zero at its end, so a name stops at its first zero. */
static Span up_to_zero(Span name) { return (Span){name.text, strnlen(name.text, name.length)}; }

uint32_t names_find(const Names *names, Span name) {
  name = up_to_zero(name);
  uint64_t key = name_key(name);
  return find(names, &key, name);
}

uint32_t names_add_keyed(Names *names, uint64_t key, Span name, Error *error) {
  if (names->forget_numbers && !(key & NAME_KEY_HASHED))
    return number_map_add(&names->map, key, error);
  uint32_t number = find(names, &key, name);
  if (number != GRAPH_NULL) return number;
  number = names->map.count;
  if (!reader_reserve(&names->offset, &names->offset_capacity, (size_t)number + 1,
                      sizeof *names->offset, error) ||
      !reader_reserve(&names->text, &names->text_capacity, names->text_bytes + name.length + 1, 1,
                      error))
    return GRAPH_NULL;
  names->offset[number] = names->text_bytes;
  *(char *)mempcpy(names->text + names->text_bytes, name.text, name.length) = '\0';
  names->text_bytes += name.length + 1;
  return number_map_add(&names->map, key, error);
}

uint32_t names_add(Names *names, Span name, Error *error) {
  name = up_to_zero(name);
  return names_add_keyed(names, name_key(name), name, error);
}

void names_give(Names *names, GraphOrigin *origin) {
  origin->labels = names->map.count;
  origin->offset = names->offset;
  origin->text = names->text;
  names->offset = nullptr;
  names->text = nullptr;
  names_free(names);
}

void names_free(Names *names) {
  number_map_free(&names->map);
  free(names->offset);
  free(names->text);
  *names = (Names){};
}
