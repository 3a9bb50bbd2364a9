/* The inner loops of `adaptive`, in one version for each instruction set.
 *
 * Each works on a batch, so choosing at run time costs one indirect call for dozens of objects.
 * Splitting a scan into "gather the targets" and "set their bits" keeps both loops nearly free of
 * branches that depend on the data, which is where a plain marking loop spends its time. */
#pragma once

#include "heap/heap.h"
#include "mark/gray.h"

enum {
  /* A miss takes some 200 ns, and a core can finish one every 2 to 4. */
  PREFETCH_DISTANCE = 96,
  /* Objects that are gathered at a time: few enough that recording their targets, when
   * nothing is prefetched, is over before the misses in flight are. */
  BATCH_OBJECTS = 48,
  /* Gathering stops once it has this many targets. */
  TARGETS_ENOUGH = 256,
  /* A vector store may write this many entries past the last one that counts. */
  VECTOR_SLACK = 8,
  TARGETS_CAPACITY = TARGETS_ENOUGH + RANGE_MIN_SLOTS + VECTOR_SLACK,
  /* Bitmap words that are harvested together: a cache line of them. */
  HARVEST_WORDS = 8,
  HARVEST_SLACK = HARVEST_WORDS * WORD_BITS + VECTOR_SLACK,
  /* Bitmaps of discoveries. Each is 1/128 of the heap, so together they stay within an eighth. */
  MAX_LANES = 16,
};

/* Non-null references that have been read and not yet shaded. */
typedef struct {
  size_t count;
  Object *objects[TARGETS_CAPACITY];
} Targets;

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
  /* Adds the targets of a batch of the objects, until there are enough or an object has over
   * RANGE_MIN_SLOTS slots, and prefetches as many more. Returns the number that it read. */
  size_t (*gather)(Object *const *objects, size_t count, Targets *targets);
  /* Adds the targets of 1 to RANGE_MIN_SLOTS slots. */
  void (*gather_slots)(Slots slots, Targets *targets);
  /* Sets the targets' bits in a bitmap that no other thread writes. */
  void (*record)(HeapView heap, const Targets *targets, uint64_t *bitmap);
  /* Marks what the lanes hold and the marks lack, and lists it in address order. It stops at the
   * end, or after the group of words that brings the list to `enough`; the stretch is whole
   * groups. Returns the list's length. */
  size_t (*harvest)(Harvest *harvest, Object **objects, size_t enough);
  /* Advances the stream to its end, or returns an object, marked but not scanned, that has over
   * RANGE_MIN_SLOTS slots. */
  Object *(*stream)(Stream *stream);
} Kernels;

/* The fastest first, and nullptr last. */
extern const Kernels *const all_kernels[];
/* The light version uses vectors for bitmaps only. */
extern const Kernels avx512_kernels, avx2_kernels, avx2_light_kernels, portable_kernels;

const Kernels *kernels_best(void);
