#include "explain/story_source.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/allocate.h"
#include "explain/parser.h"
#include "graph/formats/reader.h"
#include "graph/formats/unsupported.h"

enum { MAX_STORY_BYTES = 1000 * 1000, OPENING_BYTES = 4096 };

static bool is_standard_input(const char *source) { return strcmp(source, "-") == 0; }

static bool has_arrow(const char *text) {
  return strstr(text, "->") || strstr(text, "→") || strstr(text, "↔");
}

static bool is_inline(const char *source) { return has_arrow(source) && access(source, F_OK) != 0; }

/* An edge list may have arrows in its comments, and a JSON dump in its strings. */
static bool opens_like_story(const char *path) {
  char opening[OPENING_BYTES + 1] = "", *rest = opening;
  FILE *file = fopen(path, "re");
  if (!file) return false;
  size_t bytes = fread(opening, 1, OPENING_BYTES, file);
  fclose(file);
  if (strlen(opening) < bytes || opening[0] == '{') return false;
  for (char *line; (line = strsep(&rest, "\r\n"));) {
    line[strcspn(line, "#%")] = '\0';
    if (has_arrow(line)) return true;
  }
  return false;
}

bool source_is_story(const char *source) {
  if (is_standard_input(source) || is_inline(source) || path_has_ending(source, ".story"))
    return true;
  struct stat status;
  if (stat(source, &status) != 0 || path_has_ending(source, ".csv") ||
      path_has_ending(source, ".tsv"))
    return false;
  return S_ISREG(status.st_mode) ? opens_like_story(source) : !S_ISDIR(status.st_mode);
}

const char *story_source_name(const char *source) {
  return is_standard_input(source) ? "standard input" : is_inline(source) ? "story" : source;
}

static bool read_stream(Story *story, FILE *file, Error *error) {
  char *text = allocate(MAX_STORY_BYTES + 2, 1, error);
  if (!text) return false;
  size_t bytes = fread(text, 1, MAX_STORY_BYTES + 1, file);
  bool read =
      (!ferror(file) || error_set(error, "%s", strerror(errno))) &&
      (bytes <= MAX_STORY_BYTES || error_set(error, "a story has at most 1 MB")) &&
      (bytes == 0 || unsupported_check(&(Input){.next = text, .end = text + bytes}, error)) &&
      story_parse(story, text, bytes, error);
  free(text);
  return read;
}

static bool read_source(Story *story, const char *source, Error *error) {
  if (is_standard_input(source)) return read_stream(story, stdin, error);
  if (is_inline(source)) return story_parse(story, source, strlen(source), error);
  FILE *file = fopen(source, "re");
  if (!file) return error_set(error, "%s", strerror(errno));
  bool read = read_stream(story, file, error);
  fclose(file);
  return read;
}

bool story_read(Story *story, const char *source, Error *error) {
  return read_source(story, source, error) || error_context(error, "%s", story_source_name(source));
}
