/* One scout's walks: each from a splitter, until it comes to others. They mark nothing. */
#pragma once

#include "mark/adaptive/trails.h"

enum {
  /* As many as a core can have misses outstanding. */
  WALKS = 64,
  /* A walk keeps this many side branches for later; a power of two. */
  WALK_BRANCHES = 8,
};

typedef struct {
  const Object *object, *came_from;
  bool leads_back; /* to the walk's splitter, from `came_from` */
  bool aside;      /* from the list, as its values are: a splitter there is no exit */
  uint8_t slot;    /* by which the last fork was left */
} Step;

typedef struct {
  alignas(64) Step next;
  Exits exits;
  uint32_t *trail, *trail_end; /* the unused entries of its stretch */
  uint32_t block, stretches_left, branches_taken, branches_kept;
  Step branches[WALK_BRANCHES];
  char gap[64]; /* or the walks' first lines would crowd into a quarter of the cache's sets */
} Walk;

/* What all scouts share. */
typedef struct {
  Notes notes;
  const uint64_t *starts;
  Trails trails;
  alignas(CACHE_LINE) _Atomic size_t next_block;
} Terrain;

typedef struct {
  Walk walks[WALKS];
  size_t walk_count, next_walk, next_block, end_block;
  SpareStretches spare;
  Stretch waste; /* for walks whose trails are of no use */
} Scout;

/* At the start of a cycle. */
static inline void scout_reset(Scout *scout) {
  scout->walk_count = scout->next_walk = scout->next_block = scout->end_block = 0;
  scout->spare = (SpareStretches){};
}

/* Advances the walks in turn, by up to this many steps in all. Returns how many it took: 0 when
 * nothing is left to scout. */
size_t scout_walk(Terrain *terrain, Scout *scout, size_t most);
