/* The third gear, for a narrow frontier with far hops. One list cannot be prefetched, but its
 * pieces can, all at once.
 *
 * About one object in 256 is a splitter, which its address alone tells. A scout walks from dozens
 * of splitters at a time, and notes which other splitters each one leads to. That is true whether
 * or not the splitter is live, and scouts mark nothing. When real marking reaches a splitter, it
 * shades all that the notes say it leads to. The list has then become thousands of short lists,
 * which are marked from the scouts' trails, or by the other gears. */
#pragma once

#include "mark/adaptive/adaptive.h"

bool scouts_create(Adaptive *adaptive, Error *error);
void scouts_destroy(Adaptive *adaptive);
/* At the start of a cycle. */
void scouts_reset(Adaptive *adaptive);
/* At its end. */
void scouts_finish(Adaptive *adaptive);

/* The leader calls these, while no other worker marks. */

/* Follows the frontier for a stint, or until it widens, and sends scouts out once it has made
 * enough far hops. Returns the number of objects and slots that it read. */
size_t scouts_follow(Adaptive *adaptive);

/* Whether all has been scouted, and real marking has come upon enough of it. */
bool scouts_have_news(const Adaptive *adaptive);
/* Lets the scouts finish. Then marks what the notes and trails show to be live, and leaves
 * splitters gray in the deques. */
void scouts_report(Adaptive *adaptive);

/* Calls the scouts back, so that the team is free. They keep their places. */
void scouts_recall(Adaptive *adaptive);
