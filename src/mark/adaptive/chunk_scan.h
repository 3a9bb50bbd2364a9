/* One worker's scanning in address order: what is gray in a chunk, or waits in the deques. */
#pragma once

#include "mark/adaptive/adaptive.h"

extern const char address_order_gear[];

typedef struct {
  Adaptive *adaptive;
  Frontier *frontier;
  Lane lane;
  bool scattered;
  uint64_t next_sample; /* in the lane's slots */
} Scan;

static inline size_t chunks_in(const Adaptive *adaptive, SpaceKind space) {
  return howmany(adaptive->words[space].end - adaptive->words[space].begin,
                 adaptive->tuning.chunk_words);
}

/* A chunk's words, with every lane to harvest from. */
static inline Harvest chunk_of(const Adaptive *adaptive, SpaceKind space, size_t chunk) {
  size_t first = adaptive->words[space].begin + chunk * adaptive->tuning.chunk_words;
  return (Harvest){heap_view(adaptive->marking->heap), adaptive->lanes, adaptive->tuning.lanes,
                   first, MIN(first + adaptive->tuning.chunk_words, adaptive->words[space].end)};
}

/* The next chunk of either space that nobody has claimed. False when there is none. */
static inline bool chunk_claim(const Adaptive *adaptive, _Atomic size_t *claims, Harvest *chunk) {
  size_t index = atomic_fetch_add(claims, 1);
  for (SpaceKind space = 0; space < SPACES; index -= chunks_in(adaptive, space++)) {
    if (index >= chunks_in(adaptive, space)) continue;
    *chunk = chunk_of(adaptive, space, index);
    return true;
  }
  return false;
}

static inline bool chunk_has_slots(const Adaptive *adaptive, const Harvest *chunk) {
  return chunk->word < adaptive->words[SPACE_SLOTS].end;
}

static inline void chunk_copy(const Harvest *chunk, uint64_t *to, const uint64_t *from) {
  memcpy(to + chunk->word, from + chunk->word, (chunk->end - chunk->word) * sizeof *to);
}

/* Scans what the other gears left gray, and the large arrays that the last round came across. */
void scan_deques(Scan *scan);

/* The caller alone may be using the chunk's marks. Returns whether the chunk held a run, which may
 * go on in the next. */
bool scan_chunk(Scan *scan, size_t chunk);
