/* One whole cycle of a story, with a frame for each move. The table and the page only show it. */
#pragma once

#include "explain/invariant.h"
#include "explain/orders.h"

/* A move, and what was read from the heap after it. */
typedef struct {
  Move move;
  unsigned steps_done;
  bool marking;
  uint8_t shades[STORY_MAX_OBJECTS]; /* a Shade each */
  Cast pool, deques[STAGE_MAX_WORKERS];
  Cast logged, dirty;
  Breach breach;
} Frame;

typedef struct {
  Setting setting;
  bool concurrent; /* the barrier and the final pause are shown */
  Frame *frames;   /* the first is the heap before any move, and the last follows the sweep */
  size_t frame_count, frame_capacity;
  size_t first_breach; /* its frame, or 0 */
  Cast garbage;        /* unreachable and freed */
  Cast lost;           /* reachable and freed */
  Cast floating;       /* unreachable and kept */
  Cast leaked;         /* by reference counting */
  size_t states;       /* that a search of all orders visited, or 0 */
} Film;

/* Plays the story in its own order. With `most_states` above 0 it searches all orders first, and
 * plays one that loses an object if there is one. Free the film after a failure too. */
bool film_make(Film *film, const Setting *setting, bool concurrent, size_t most_states,
               Error *error);
void film_free(Film *film);

/* Whether the barrier did not keep its promise. */
bool film_shows_fault(const Film *film);
