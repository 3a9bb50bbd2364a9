/* What scouts find out. All of it is true of a heap that stands still, whether or not the objects
 * are live, so every access is relaxed. */
#pragma once

#include "mark/adaptive/frontier.h"

/* Up to two splitters that a splitter leads to, as their blocks plus one. WHOLE_WALK says that the
 * objects on its trail, but for itself, refer to nothing but each other, those splitters, it, and
 * marked objects. */
typedef uint64_t Exits;
enum { EXIT_BITS = 31 };
constexpr Exits WHOLE_WALK = (Exits)1 << 63;

/* A walk came to a splitter from an object that leads back to where the walk began: that object's
 * granule above, and the walk's block plus one below. A list has one on either side. */
typedef struct {
  uint64_t sides[2];
} Arrivals;

/* A block of 2^block_shift granules has at most one splitter. */
typedef struct {
  HeapView heap;
  unsigned block_shift;
  size_t blocks;
  Exits *exits;
  Arrivals *arrivals;      /* nullptr in a heap whose granules need more than 32 bits */
  unsigned landmark_shift; /* every 2^this blocks, one is a landmark */
  Exits *links;            /* the landmarks that each landmark leads to */
} Notes;

static inline size_t landmark_count(const Notes *notes) {
  return howmany(notes->blocks, (size_t)1 << notes->landmark_shift);
}

static inline size_t block_of(const Notes *notes, const Object *object) {
  return granule_of(notes->heap, object) >> notes->block_shift;
}

/* Its place in the block is scattered, so that no regular layout can avoid every splitter. */
static inline size_t splitter_granule(unsigned block_shift, size_t block) {
  return block << block_shift | (block * 0x9e3779b97f4a7c15) >> (64 - block_shift);
}

static inline bool is_splitter(unsigned block_shift, size_t granule) {
  return granule == splitter_granule(block_shift, granule >> block_shift);
}

static inline bool splitter_is_marked(const Notes *notes, size_t block) {
  return bitmap_test(notes->heap.marks, splitter_granule(notes->block_shift, block));
}

/* for (Exits rest = exits & ~WHOLE_WALK; rest; rest >>= EXIT_BITS) visits each exit. */
static inline size_t exit_block(Exits rest) { return rest % ((Exits)1 << EXIT_BITS) - 1; }

/* Marks the exits, and appends those that were white to `gray`. Returns its new end. */
static inline Object **shade_exits(const Notes *notes, Exits exits, Object **gray) {
  for (Exits rest = exits & ~WHOLE_WALK; rest; rest >>= EXIT_BITS) {
    *gray = object_at(notes->heap, splitter_granule(notes->block_shift, exit_block(rest)));
    if (try_mark(notes->heap, *gray)) gray++;
  }
  return gray;
}
