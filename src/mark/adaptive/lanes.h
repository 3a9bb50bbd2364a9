/* A lane is a bitmap of one worker's own, in which it sets bits without atomics. Several gears use
 * the lanes. Each leaves nothing in them that the marks lack, so the next needs no clearing.
 * The leader calls those of these that change anything. */
#pragma once

#include "mark/adaptive/adaptive.h"

bool lanes_create(Adaptive *adaptive, Error *error);
void lanes_destroy(Adaptive *adaptive);

/* nullptr if this worker's lane has none. They are empty between tasks. */
static inline const Bins *lane_bins(const Adaptive *adaptive, unsigned member) {
  return adaptive->bins[0].count > 0 ? &adaptive->bins[member] : nullptr;
}

static inline bool lanes_are_shared(const Adaptive *adaptive) {
  return adaptive->tuning.lanes < adaptive->marking->options.threads;
}

/* Clears away an earlier cycle's bits, unless that has been done. */
void lanes_prepare(Adaptive *adaptive);
/* Makes each a copy of the marks. */
void lanes_copy_marks(Adaptive *adaptive, const char *gear);
/* Marks all that they hold, and counts each new object with slots as scanned by its lane's worker.
 * Returns how many those are. */
size_t lanes_blacken(Adaptive *adaptive, const char *gear);
