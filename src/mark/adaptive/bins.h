/* Bins in front of a lane that has outgrown the cache.
 *
 * Each bit set at random in such a lane costs a miss. So a target first joins the bin for its range
 * of addresses, and a bin is emptied into its slice of the lane all at once, while that is cached.
 * A bit is in the lane only once its bin has been emptied. */
#pragma once

#include "heap/heap.h"
#include "mark/gray.h"

typedef struct {
  uint32_t *next, *end; /* of its free entries; an entry is a granule's low 32 bits */
} Bin;

/* One lane's. */
typedef struct {
  Bin *bins;
  uint64_t *lane;
  size_t count, capacity;
  unsigned shift; /* a bin is for 2^this granules */
} Bins;

/* The memory that bins with this count and capacity need, and laying them out in it, empty. */
size_t bins_bytes(const Bins *bins);
void bins_place(Bins *bins, void *memory);

/* Empties the bin that this granule belongs in. */
void bins_empty(const Bins *bins, size_t granule);
void bins_empty_all(const Bins *bins);

/* A loop's own state while it fills bins. Each entry is stored a step late: a processor that has
 * seen two targets share a bin reads no bin until it knows where every earlier store goes. */
typedef struct {
  const Bins *all;
  Bin *bins;
  unsigned shift;
  uint32_t entry, *place;
} Binning;

ALWAYS_INLINE Binning binning_begin(const Bins *bins) {
  return (Binning){bins, bins->bins, bins->shift, .place = bins->bins[0].end};
}

ALWAYS_INLINE void binning_end(const Binning *binning) { *binning->place = binning->entry; }

ALWAYS_INLINE void binning_add(Binning *binning, size_t granule) {
  /* No hardware prefetcher follows so many streams. */
  enum { AHEAD = 32 };
  Bin *bin = &binning->bins[granule >> binning->shift];
  uint32_t *place = bin->next++;
  __builtin_prefetch(place + AHEAD, 1);
  binning_end(binning);
  binning->place = place;
  binning->entry = (uint32_t)granule;
  if (likely(place + 1 != bin->end)) return;
  binning_end(binning);
  bins_empty(binning->all, granule);
}
