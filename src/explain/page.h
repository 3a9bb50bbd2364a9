/* One self-contained HTML page that replays films of a story. The files in page/ are copied into
 * it, with the films as JSON; its script draws them and decides no colour. */
#pragma once

#include "explain/film.h"

typedef struct {
  const char *title;
  const Film *films; /* of one story, one for each barrier */
  size_t film_count, first_shown;
} Page;

/* On failure the path is as it was. */
bool page_write(const Page *page, const char *path, Error *error);
