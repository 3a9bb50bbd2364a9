#include "graph/shapes/shape.h"

extern const Shape chain_shape, star_shape, tree_shape, random_shape, hash_shape, lru_shape,
    lattice_shape, hubs_shape;

static const Choice *const rows[] = {
    &chain_shape.choice,   &star_shape.choice, &tree_shape.choice,
    &random_shape.choice,  &hash_shape.choice, &lru_shape.choice,
    &lattice_shape.choice, &hubs_shape.choice, nullptr,
};

const ChoiceTable shapes = {"shape", rows};

const ShapeKey shape_common_keys[] = {
    [KEY_OBJECTS] = {"objects", "objects, live and garbage together", "1m", 1, GRAPH_MAX_OBJECTS},
    [KEY_SIZE] = {"size", "bytes in an object, raised to fit its slots", "32", 0, 1000000000},
    [KEY_LAYOUT] = {"layout", "ordered or shuffled", "ordered"},
    [KEY_GARBAGE] = {"garbage", "the unreachable fraction of the objects", "0", 0, 1, true},
    [KEY_ROOTS] = {"roots", "roots, spread evenly over the live objects", "1", 0,
                   GRAPH_MAX_OBJECTS},
    [KEY_SEED] = {"seed", "decides every random choice", "1", 0, INT64_MAX},
    [COMMON_KEYS] = {},
};

static void add_alike(Census *census, uint64_t objects, uint64_t slots_each) {
  if (!objects) return;
  uint64_t bytes = GRAPH_HEADER_BYTES + GRAPH_SLOT_BYTES * slots_each;
  census->slots += objects * slots_each;
  census->most_slots = MAX(census->most_slots, slots_each);
  if (bytes > census->size)
    census->bytes_beyond_size += (double)objects * (double)(bytes - census->size);
}

void census_add(Census *census, uint64_t objects, uint64_t slots) {
  if (!objects) return;
  add_alike(census, objects - slots % objects, slots / objects);
  add_alike(census, slots % objects, slots / objects + 1);
}
