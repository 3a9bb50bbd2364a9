/* Scanning when the targets are scattered, so that their bits in the lane would miss the cache. */
#pragma once

#include "mark/adaptive/kernels.h"

/* Whether enough of these targets, which lie side by side in or near `source`, are scattered to pay
 * for treating all as such. It looks at the first SCATTER_SAMPLE. Fewer come from a narrow
 * frontier, which others must see at once. A slice of 2^`slice_shift` granules' bits stays in the
 * cache. */
enum { SCATTER_SAMPLE = 24 };
bool are_scattered(const void *source, Slots targets, unsigned slice_shift);

/* A Scanner's `objects` that sets each bit only once a prefetch has brought it. An array needs no
 * such thing: its loop is short enough for the processor to overlap the misses. */
size_t scan_delaying(Lane *lane, Object *const *objects, size_t count);

/* For a lane with bins. */
extern const Scanner binning_scanner;
