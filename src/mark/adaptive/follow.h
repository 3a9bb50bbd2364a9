/* The leader's way through a narrow frontier, where each miss waits for the one before. A target
 * and its mark are fetched together, on the guess that it is white, and tested when its turn comes.
 */
#pragma once

#include "mark/adaptive/adaptive.h"
#include "mark/adaptive/walk.h"

typedef struct {
  size_t done;      /* objects and slots read */
  size_t far_hops;  /* objects that no hardware prefetcher would have foreseen */
  size_t joins;     /* white objects that two others named, one just after the other */
  size_t splitters; /* shaded from the notes */
  size_t steps;     /* that the scout took */
} Followed;

/* The leader's own scout, which takes `steps` while each far hop is on its way from memory. */
typedef struct {
  Terrain *terrain; /* nullptr while there are no notes */
  Scout *scout;
  size_t steps;
} Escort;

/* Follows the frontier for a stint, or until it widens. */
Followed follow(Frontier *frontier, const Tuning *tuning, Escort escort);
