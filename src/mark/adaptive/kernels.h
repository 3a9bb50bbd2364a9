/* The inner loops of `adaptive`, in one version for each instruction set.
 *
 * Each works on a batch, so choosing at run time costs one indirect call for dozens of objects. */
#pragma once

#include "mark/adaptive/bins.h"

enum {
  /* A miss takes some 200 ns, and a core can finish one every 2 to 4. */
  PREFETCH_DISTANCE = 96,
  /* Asking for an object again from here is faster: a busy processor seems to drop prefetches. */
  PREFETCH_AGAIN = 64,
  /* About as many as lie in an object's first line. */
  LINE_SLOTS = 8,
  /* A vector store may write this many entries past the last one that counts. */
  VECTOR_SLACK = 8,
  /* Bitmap words that are harvested together: a cache line of them. */
  HARVEST_WORDS = 8,
  HARVEST_SLACK = HARVEST_WORDS * WORD_BITS + VECTOR_SLACK,
  /* Bitmaps of discoveries. Each is 1/128 of the heap, so together they stay within an eighth. */
  MAX_LANES = 16,
};

/* Asks for the lines of an object's first `most` slots, but for those of its first `known`. */
ALWAYS_INLINE void prefetch_slots(const Object *object, size_t known, size_t most) {
  for (size_t end = MIN(object->slot_count, most); end > known; end -= LINE_SLOTS)
    __builtin_prefetch(&object->slots[end - 1]);
}

/* The bitmap in which a worker notes the targets that it discovers. */
typedef struct {
  HeapView heap;
  uint64_t *bits;
  const Bins *bins; /* nullptr if it has none */
  uint64_t slots;   /* read so far: a bound on what that left gray */
} Lane;

typedef struct {
  /* Scans up to `count` objects, and prefetches the PREFETCH_DISTANCE that must follow them. It
   * stops before one that has over RANGE_MIN_SLOTS slots. Returns the number that it scanned. */
  size_t (*objects)(Lane *lane, Object *const *objects, size_t count);
  void (*slots)(Lane *lane, Slots slots);
} Scanner;

/* A stretch of the mark bitmap, and the bitmaps in which workers note what they discover. */
typedef struct {
  HeapView heap;
  uint64_t *const *lanes;
  unsigned lane_count;
  size_t word, end;
} Harvest;

/* A stretch of the heap that is scanned object after object. Gray objects are in `found` and not
 * in the marks. */
typedef struct {
  HeapView heap;
  const uint64_t *starts;
  uint64_t *found;
  bool found_is_shared;
  size_t word, end;
  uint64_t objects, slots; /* scanned so far */
} Stream;

typedef struct {
  const char *name;
  bool (*supported)(void);
  Scanner scanner;       /* for a lane that no other thread writes */
  Scanner for_scattered; /* the same, for targets whose bits are likely to miss the cache */
  /* Marks what the lanes hold and the marks lack, and lists it in address order. It stops at the
   * end, or after the group of words that brings the list to `enough`; the stretch is whole
   * groups. Returns the list's length. */
  size_t (*harvest)(Harvest *harvest, Object **objects, size_t enough);
  /* into |= from, over a stretch of two bitmaps that nobody else is using. Returns how many bits
   * that sets. */
  size_t (*merge)(const Harvest *stretch, uint64_t *into, const uint64_t *from);
  /* Advances the stream to its end, or returns an object, marked but not scanned, that has over
   * RANGE_MIN_SLOTS slots. */
  Object *(*stream)(Stream *stream);
} Kernels;

/* The fastest first, and nullptr last. */
extern const Kernels *const all_kernels[];
extern const Kernels avx512_kernels, avx2_kernels, portable_kernels;
/* With more workers than lanes. */
extern const Scanner shared_lane_scanner;

const Kernels *kernels_best(void);
