/* Recognising a run: objects that each refer to a neighbour, as in a list that was built in order.
 */
#pragma once

#include "mark/adaptive/adaptive.h"

bool starts_run(const Adaptive *adaptive, const Object *object);

/* Whether the frontier's oldest object starts a run that is better streamed than prefetched, with
 * `width` gray objects in all. */
bool run_pays(const Adaptive *adaptive, const Frontier *frontier, size_t width);
