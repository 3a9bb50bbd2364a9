/* The first gear, for a moderate frontier: scan gray objects from a private queue, with
 * the next hundred on their way from memory. Marks are tested first, so marked objects and leaves
 * are never touched. It is the only gear that can run beside mutators. */
#pragma once

#include "mark/adaptive/frontier.h"

extern const char prefetch_gear[];

/* A thief takes up to this many entries: one is too few to fill the prefetch queue. */
enum { PREFETCH_STEAL_MOST = 4096 };

/* Each of these scans until the frontier and its deque are empty, or about `budget` objects and
 * slots have been read, and returns how many were. */

/* While no other thread marks, so without atomics. */
size_t prefetch_alone(Frontier *frontier, size_t budget, bool marks_are_cached);

/* Beside other markers. */
size_t prefetch_together(Frontier *frontier, size_t budget);

/* Beside markers and mutators, from the worker's deque, where all that is still gray is afterwards.
 * `before_scan` may be nullptr. */
size_t prefetch_drain(Worker *worker, size_t budget, void (*before_scan)(Worker *, Object *));
