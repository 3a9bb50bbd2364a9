#include "explain/page.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/analysis/json_writer.h"
#include "bench/analysis/whole_file.h"
#include "explain/graphviz.h"
#include "explain/narration.h"
#include "graph/label.h"
#include "platform/install.h"

static void write_numbers(JsonWriter *json, const char *name, const uint8_t *items, size_t count) {
  json_begin_array(json, name);
  for (size_t i = 0; i < count; i++) json_number(json, nullptr, items[i]);
  json_end_array(json);
}

static void write_cast(JsonWriter *json, const char *name, const Cast *cast) {
  write_numbers(json, name, cast->actors, cast->count);
}

static bool write_words(JsonWriter *json, const char *name, Narrator *narrator, const Film *film,
                        const Frame *frame) {
  char *text = narration_text(narrator, film, frame);
  if (!text) return false;
  json_text(json, name, text);
  free(text);
  return true;
}

static void narrate_initials(FILE *out, const Film *film, const Frame *frame) {
  for (unsigned i = 0; i < film->setting.story->objects; i++)
    fputc(frame_colour(film, frame, i)[0], out);
}

static bool write_frame(JsonWriter *json, const Film *film, const Frame *frame) {
  json_begin_object(json, nullptr);
  json_number(json, "stepsDone", frame->steps_done);
  json_boolean(json, "mutates", frame->move.kind == MOVE_MUTATE);
  json_boolean(json, "marking", frame->marking);
  if (frame->move.kind == MOVE_SCAN) json_number(json, "scanned", frame->move.object);
  if (frame->breach.white != STORY_NULL)
    write_numbers(json, "breach", (Actor[]){frame->breach.black, frame->breach.white}, 2);
  write_cast(json, "pool", &frame->pool);
  write_cast(json, "logged", &frame->logged);
  write_cast(json, "dirty", &frame->dirty);
  json_begin_array(json, "deques");
  for (unsigned i = 0; i < film->setting.workers; i++) write_cast(json, nullptr, &frame->deques[i]);
  json_end_array(json);
  bool written = write_words(json, "colours", narrate_initials, film, frame) &&
                 write_words(json, "action", narrate_action, film, frame) &&
                 write_words(json, "sentence", narrate_sentence, film, frame);
  json_end_object(json);
  return written;
}

static bool write_film(JsonWriter *json, const Film *film) {
  json_begin_object(json, nullptr);
  json_text(json, "barrier", film->setting.barrier->choice.name);
  json_text(json, "summary", film->setting.barrier->choice.summary);
  json_boolean(json, "concurrent", film->concurrent);
  write_cast(json, "floating", &film->floating);
  bool written = write_words(json, "promise", narrate_promise, film, nullptr) &&
                 write_words(json, "search", narrate_search, film, nullptr) &&
                 write_words(json, "ending", narrate_ending, film, nullptr);
  json_begin_array(json, "frames");
  for (size_t i = 0; written && i < film->frame_count; i++)
    written = write_frame(json, film, &film->frames[i]);
  json_end_array(json);
  json_end_object(json);
  return written;
}

static void write_story(JsonWriter *json, const Story *story) {
  json_number(json, "root", STORY_ROOT);
  json_begin_array(json, "names");
  for (unsigned i = 0; i < story->objects; i++) json_text(json, nullptr, story->names[i]);
  json_end_array(json);
  json_begin_array(json, "links");
  for (const Link *link = story->links; link < story->links + story->link_count; link++) {
    json_begin_object(json, nullptr);
    json_number(json, "source", link->source);
    json_number(json, "target", link->target);
    json_number(json, "made", link->made);
    json_number(json, "cut", link->cut);
    json_end_object(json);
  }
  json_end_array(json);
}

static bool write_layout(JsonWriter *json, const Story *story, const char *direction,
                         Error *error) {
  char *layout = graphviz_lay_out(story, direction, error);
  if (!layout) return false;
  json_text(json, direction, layout);
  free(layout);
  return true;
}

static bool write_data(FILE *out, const Page *page, Error *error) {
  const Story *story = page->films->setting.story;
  JsonWriter json;
  if (!json_writer_open(&json, out, false, error)) return false;
  json_begin_object(&json, nullptr);
  json_text(&json, "title", printable_text(page->title, SIZE_MAX).text);
  json_number(&json, "firstShown", page->first_shown);
  write_story(&json, story);
  bool written = write_layout(&json, story, "LR", error) && write_layout(&json, story, "TB", error);
  json_begin_array(&json, "films");
  for (size_t i = 0; written && i < page->film_count; i++)
    written = write_film(&json, &page->films[i]) || error_set(error, "out of memory");
  json_end_array(&json);
  json_end_object(&json);
  json_writer_close(&json);
  return written;
}

/* With no `<` in it, no name can end the script element or open a comment. */
static ssize_t write_escaped(void *out, const char *text, size_t bytes) {
  for (size_t i = 0; i < bytes; i++) text[i] == '<' ? fputs("\\u003c", out) : fputc(text[i], out);
  return (ssize_t)bytes;
}

static bool embed_data(FILE *out, const Page *page, Error *error) {
  FILE *escaping = fopencookie(out, "w", (cookie_io_functions_t){.write = write_escaped});
  if (!escaping) return error_set(error, "out of memory");
  bool written = write_data(escaping, page, error);
  fclose(escaping);
  return written;
}

/* Copies a file of page/. A line `@data` becomes the films, and `@page.js` that file. */
static bool embed_file(FILE *out, const char *name, const Page *page, Error *error) {
  char *relative = allocate_text(error, "explain/%s", name);
  char *path = relative ? data_path(relative, error) : nullptr, *line = nullptr;
  FILE *file = path ? fopen(path, "re") : nullptr;
  bool ok = file || (path && error_set(error, "%s: %s", path, strerror(errno)));
  for (size_t capacity = 0; ok && getline(&line, &capacity, file) > 0;) {
    if (strcmp(line, "@data\n") == 0) {
      ok = embed_data(out, page, error);
    } else if (strncmp(line, "@page.", strlen("@page.")) == 0) {
      line[strcspn(line, "\n")] = '\0';
      ok = embed_file(out, line + 1, page, error);
    } else {
      fputs(line, out);
    }
  }
  if (file) fclose(file);
  free(line);
  free(path);
  free(relative);
  return ok;
}

static bool compose(FILE *out, const void *page, Error *error) {
  return embed_file(out, "page.html", page, error);
}

bool page_write(const Page *page, const char *path, Error *error) {
  return whole_file_write(dirname(strdupa(path)), basename(strdupa(path)), compose, page, error);
}
