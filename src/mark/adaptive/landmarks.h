/* Following the scouts' notes with the whole team. The splitters of a list are a list again, so it
 * is cut up once more: one block in about the square root of their number is a landmark.
 *
 * The workers find out where each landmark leads. The leader alone goes from landmark to landmark,
 * and the workers shade the splitters in between. */
#pragma once

#include "mark/adaptive/adaptive.h"
#include "mark/adaptive/notes.h"

/* Called by the leader while no scout is out. Shades the splitters that marked ones lead to, into
 * the workers' deques, and returns how many. What it misses at forks is left to real marking. */
size_t landmarks_spread(Adaptive *adaptive, const Notes *notes, const char *gear);
