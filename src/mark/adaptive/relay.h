/* Several workers on one long run of neighbours, such as a list that was built in order.
 *
 * The heap ahead is cut into legs. The first leg carries on with the run. Each other leg guesses
 * that an object at its start is live and streams from there, into a bitmap of its own, keeping a
 * copy of the marks that it overwrites. All stop when the first does, so guessing never takes
 * longer than the real marking beside it. A leg whose guess has then been found is adopted; any
 * other is undone. */
#pragma once

#include "mark/adaptive/adaptive.h"

/* Each takes a bitmap, and a few cores already stream as fast as memory can. */
enum { MAX_LEGS = 4 };

static inline unsigned relay_legs(const Adaptive *adaptive) {
  return MIN(adaptive->tuning.runners, MAX_LEGS);
}

bool relay_create(Adaptive *adaptive, Error *error);
void relay_destroy(Adaptive *adaptive);

/* Called by the leader between rounds, for a run that is gray in this chunk of this lane.
 * Returns the number of slots that real marking read. */
uint64_t relay_run(Adaptive *adaptive, size_t chunk, uint64_t *lane);
