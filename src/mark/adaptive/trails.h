/* The objects that scouts passed, so that marking need not read them a second time.
 *
 * Once a splitter is marked, all on its trail is live. If the walk was whole and its exits are
 * marked too, the trail's objects need no scan: they turn black as soon as their bits are set. */
#pragma once

#include "mark/adaptive/adaptive.h"
#include "mark/adaptive/notes.h"

enum { STRETCH_ENTRIES = 32 };

/* A piece of one trail. Its first entry, and any that are unused, hold the splitter's granule. */
typedef struct {
  alignas(STRETCH_ENTRIES * sizeof(uint32_t)) uint32_t granules[STRETCH_ENTRIES];
} Stretch;

/* Stretches that one scout has taken and not yet begun. */
typedef struct {
  Stretch *next, *end;
} SpareStretches;

typedef struct {
  Stretch *stretches;
  size_t capacity, most_taken;
  size_t marked;                            /* objects that trails have blackened in this cycle */
  alignas(CACHE_LINE) _Atomic size_t taken; /* past the capacity, once they have run out */
} Trails;

bool trails_create(Trails *trails, const Adaptive *adaptive, size_t bytes, Error *error);
void trails_destroy(Trails *trails);
/* At the end of a cycle. Memory is touched only as trails need it, and counts from then on. */
void trails_forget(Trails *trails, Marking *marking);

/* Begins a stretch; nullptr when none is left. */
Stretch *trails_extend(Trails *trails, SpareStretches *spare, uint32_t splitter);

/* The leader calls these, while no scout is out. */

/* Whether marking by trails costs less than reading this many objects again. */
bool trails_pay_for(const Trails *trails, const Adaptive *adaptive, size_t objects);
/* Empties the spare stretches, which still hold an earlier cycle's trails. */
void trails_give_back(Trails *trails, SpareStretches *spare);
/* Blackens every trail that needs no scan. All spare stretches must have been given back. */
void trails_mark(Trails *trails, const Notes *notes, Adaptive *adaptive);
