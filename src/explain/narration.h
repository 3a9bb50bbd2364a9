/* Words for a film. What a move did is read from the difference between two frames. */
#pragma once

#include <stdio.h>

#include "explain/film.h"

typedef void Narrator(FILE *out, const Film *film, const Frame *frame);

Narrator narrate_action;   /* scan A */
Narrator narrate_barrier;  /* logs C */
Narrator narrate_sentence; /* The marker scans A: ... */
Narrator narrate_promise;  /* the barrier's invariant; takes any frame */
Narrator narrate_search;   /* the verdict on all orders, if they were tried; likewise */
Narrator narrate_ending;   /* lines such as `garbage: D E`; likewise */

/* What the narrator writes, for free(); nullptr if memory ran out. */
char *narration_text(Narrator *narrator, const Film *film, const Frame *frame);

void write_names(FILE *out, const Film *film, const Cast *cast, const char *separator);

/* white, gray or black; `unborn` before an object's allocation; `freed` or `lost` after it. */
const char *frame_colour(const Film *film, const Frame *frame, Actor object);

/* Columns that printable text takes in a terminal. */
size_t text_width(const char *text);
