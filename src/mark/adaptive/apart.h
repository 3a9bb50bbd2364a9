/* For a frontier that stays moderate: each worker prefetches as if it were alone, with its lane for
 * marks, so that no line of a bitmap travels between cores.
 *
 * Two workers may then scan the same object, which is waste but no error. After each spell they
 * compare only their frontiers, and a gray object stays with one worker, or with none if another
 * has scanned it. That cuts off whoever has strayed into another's part of the graph. */
#pragma once

#include "mark/adaptive/adaptive.h"

/* From this width on, each worker has enough misses in flight. */
static inline size_t apart_width(const Adaptive *adaptive) {
  return adaptive->tuning.narrow * adaptive->tuning.lanes;
}

/* Whether the leader has prefetched for long enough to pay for a try. */
static inline bool apart_is_due(const Adaptive *adaptive, size_t width) {
  return adaptive->tuning.may_part && adaptive->hands[0].credit >= adaptive->apart_at &&
         width >= apart_width(adaptive);
}

/* At the start of a cycle. */
void apart_reset(Adaptive *adaptive);

/* Called by the leader, which holds all gray work. Marks until the workers' parts overlap too much
 * or another gear would do better. All that is still gray is in the deques afterwards. */
void apart_mark(Adaptive *adaptive);
