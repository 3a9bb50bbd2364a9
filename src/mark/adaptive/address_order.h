/* The second gear, for a wide frontier or a long run of neighbours: scan in address order.
 *
 * Scanning a slot only sets a bit in the worker's lane, a bitmap of its own, with no test and no
 * atomic. In this gear the marks hold the black objects, and an object is gray when it is in some
 * lane and not in the marks. In each round the workers claim chunks of the heap, and scan what is
 * gray there in order, so random reads become streams. */
#pragma once

#include "mark/adaptive/adaptive.h"

bool address_order_create(Adaptive *adaptive, Error *error);
void address_order_destroy(Adaptive *adaptive);

/* Whether this worker's frontier, if `workers` have one like it, calls for this gear. */
bool address_order_suits(const Adaptive *adaptive, const Hand *hand, unsigned workers);

/* Called by the leader. Takes all gray work from the deques, runs rounds for as long as they pay,
 * and puts what is gray then in the deques again. */
void address_order_mark(Adaptive *adaptive);
