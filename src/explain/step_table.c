#include "explain/step_table.h"

#include <stdlib.h>
#include <string.h>

#include "explain/narration.h"

enum {
  /* With more objects than this, a colour is a letter and the letters share one column. */
  MAX_COLOUR_COLUMNS = 12,
  LETTERS_IN_GROUP = 10,
  MAX_COLUMNS = MAX_COLOUR_COLUMNS + STAGE_MAX_WORKERS + 5,
  /* A longer cell overflows, so that one large gray set does not widen every row. */
  MAX_PADDED_WIDTH = 250,
};

/* The rows are first written with a tab after each cell; no name has one. */

static bool has_letters(const Film *film) {
  return film->setting.story->objects > MAX_COLOUR_COLUMNS;
}

static void write_header(FILE *out, const Film *film) {
  const Story *story = film->setting.story;
  fputs("step\taction\t", out);
  if (has_letters(film)) fputs("colours\t", out);
  for (unsigned i = 0; !has_letters(film) && i < story->objects; i++)
    fprintf(out, "%s\t", story->names[i]);
  if (film->concurrent) fputs("barrier\tinvariant\t", out);
  fputs(film->setting.workers ? "pool\t" : "gray set\t", out);
  for (unsigned i = 0; i < film->setting.workers; i++) fprintf(out, "deque w%u\t", i);
  fputc('\n', out);
}

static void write_colours(FILE *out, const Film *film, const Frame *frame) {
  for (unsigned i = 0; i < film->setting.story->objects; i++) {
    const char *colour = frame_colour(film, frame, i);
    if (strcmp(colour, "unborn") == 0) colour = "-";
    if (has_letters(film))
      fprintf(out, "%s%c", i && i % LETTERS_IN_GROUP == 0 ? " " : "", colour[0]);
    else
      fprintf(out, "%s\t", colour);
  }
  if (has_letters(film)) fputc('\t', out);
}

static void write_set(FILE *out, const Film *film, const Cast *cast) {
  fputc('[', out);
  write_names(out, film, cast, ", ");
  fputs("]\t", out);
}

static void write_marking(FILE *out, const Film *film, const Frame *frame) {
  const Story *story = film->setting.story;
  if (film->concurrent) {
    if (film->setting.barrier->invariant != INVARIANT_NONE) narrate_barrier(out, film, frame);
    if (frame->breach.white == STORY_NULL)
      fputs("\tholds\t", out);
    else
      fprintf(out, "\tbroken: %s -> %s\t", story->names[frame->breach.black],
              story->names[frame->breach.white]);
  }
  write_set(out, film, &frame->pool);
  for (unsigned i = 0; i < film->setting.workers; i++) write_set(out, film, &frame->deques[i]);
}

static void write_rows(FILE *out, const Film *film, const Frame *frame) {
  write_header(out, film);
  for (; frame < film->frames + film->frame_count; frame++) {
    fprintf(out, "%4td\t", frame - film->frames);
    narrate_action(out, film, frame);
    fputc('\t', out);
    write_colours(out, film, frame);
    if (frame->marking) write_marking(out, film, frame);
    fputc('\n', out);
  }
}

/* Measures the columns if `out` is nullptr, and otherwise writes them. */
static void align(FILE *out, char *rows, size_t widths[MAX_COLUMNS]) {
  size_t column = 0;
  for (char *cell = rows, *end; (end = strchr(cell, '\t')); cell = end + 1) {
    *end = '\0';
    size_t width = text_width(cell);
    bool last = end[1] == '\n';
    if (width <= MAX_PADDED_WIDTH) widths[column] = MAX(widths[column], width);
    int padding = last ? 0 : (int)(MAX(widths[column], width) - width + 2);
    if (out) fprintf(out, "%s%*s%s", cell, padding, "", last ? "\n" : "");
    *end = '\t';
    end += last;
    column = last ? 0 : column + 1;
  }
}

static void write_key(FILE *out, const Film *film) {
  fputs("colours: white, gray, black, freed or lost by first letter, in the order", out);
  for (unsigned i = 0; i < film->setting.story->objects; i++)
    fprintf(out, "%s%s", i % LETTERS_IN_GROUP ? " " : "\n  ", film->setting.story->names[i]);
  fputs("\n\n", out);
}

bool step_table_write(FILE *out, const Film *film, Error *error) {
  char *rows = narration_text(write_rows, film, film->frames + 1);
  if (!rows) return error_set(error, "out of memory");
  if (film->concurrent) {
    const Choice *barrier = &film->setting.barrier->choice;
    fprintf(out, "barrier %s: %s\n", barrier->name, barrier->summary);
    narrate_promise(out, film, nullptr);
    fputs("\n\n", out);
  }
  if (has_letters(film)) write_key(out, film);
  size_t widths[MAX_COLUMNS] = {};
  align(nullptr, rows, widths);
  align(out, rows, widths);
  free(rows);
  fputc('\n', out);
  narrate_ending(out, film, nullptr);
  return true;
}
