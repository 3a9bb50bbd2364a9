#include "bench/suite.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/allocate.h"
#include "bench/options.h"
#include "graph/workload.h"
#include "platform/install.h"

/* Room for two of the longest paths, and more lines than there can be cases. */
enum { MAX_LINE = 2 * PATH_MAX, MAX_LINES = 200000 };

static bool is_suite_name(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot && strcasecmp(dot, ".ini") == 0;
}

bool suite_locate(const char *argument, char **path, Error *error) {
  static const char folder[] = "workloads/";
  *path = nullptr;
  if (access(argument, F_OK) != 0 && !choice_find(&shapes, argument, error)) {
    const char *name = argument + (strncmp(argument, folder, strlen(folder)) ? 0 : strlen(folder));
    char shipped[PATH_MAX];
    snprintf(shipped, sizeof shipped, "%s%s%s", folder, name, is_suite_name(name) ? "" : ".ini");
    if (!strchr(name, '/')) *path = data_path(shipped, error);
  }
  if (*path || !is_suite_name(argument)) return true;
  *path = allocate_text(error, "%s", argument);
  return *path;
}

typedef struct {
  Suite *suite;
  FILE *file;
  int line, failed_line;
  Error *error;
} Reader;

static bool add_section(Suite *suite, Error *error) {
  if (!array_reserve(&suite->sections, &suite->capacity, suite->count + 1, sizeof(Section), error))
    return false;
  suite->sections[suite->count++] = (Section){};
  return true;
}

static char *stop_reading(Reader *reader) {
  error_context(reader->error, "%s:%d", reader->suite->path, reader->line);
  reader->failed_line = reader->line;
  return nullptr;
}

static bool read_raw_line(Reader *reader, char *line, int room) {
  int length = 0, byte;
  while ((byte = getc(reader->file)) != EOF && byte != '\n' && byte != '\r') {
    if (byte == '\0') return error_set(reader->error, "not UTF-8 text; save the suite as UTF-8");
    if (length == MIN(room - 1, MAX_LINE))
      return error_set(reader->error, "the line is longer than %d bytes", length);
    line[length++] = (char)byte;
  }
  if (byte == '\r' && (byte = getc(reader->file)) != '\n') ungetc(byte, reader->file);
  line[length] = '\0';
  if (ferror(reader->file)) return error_set(reader->error, "%s", strerror(errno));
  return reader->line <= MAX_LINES || error_set(reader->error, "more than %d lines", MAX_LINES);
}

/* Feeds inih whole, unindented lines, since it would split a long one and join an indented one to
 * the last. Sections are counted here, since it drops empty ones and merges those of one name. */
static char *next_line(char *line, int room, void *stream) {
  static const char byte_order_mark[] = "\xEF\xBB\xBF";
  Reader *reader = stream;
  if (reader->failed_line || feof(reader->file)) return nullptr;
  reader->line++;
  if (!read_raw_line(reader, line, room)) return stop_reading(reader);
  /* Text that was pasted from a web page has no-break spaces. */
  for (char *space; (space = strstr(line, "\xC2\xA0"));) space[0] = space[1] = ' ';
  const char *start = line + (strncmp(line, byte_order_mark, 3) == 0 ? 3 : 0);
  start += strspn(start, " \t");
  memmove(line, start, strlen(start) + 1);
  if (*line == '[' && !add_section(reader->suite, reader->error)) return stop_reading(reader);
  /* A peer's command belongs to the shell, to the end of the line. */
  ini_allow_inline_comments = strncasecmp(line + strspn(line, "-"), "peer", 4) != 0;
  return line;
}

/* Leaves an absolute path as it is. */
static void path_beside(const Suite *suite, const char *name, char *path, size_t room) {
  const char *slash = *name == '/' ? nullptr : strrchr(suite->path, '/');
  snprintf(path, room, "%.*s%s", slash ? (int)(slash + 1 - suite->path) : 0, suite->path, name);
}

static bool add_workload(Reader *reader, Section *section, const char *name, const char *origin) {
  char path[PATH_MAX + MAX_LINE];
  path_beside(reader->suite, name, path, sizeof path);
  if (!*name) return error_set(reader->error, "%s: needs a value", origin);
  if (is_suite_name(name))
    return error_set(reader->error,
                     "%s: a suite cannot hold a suite; name both on the command line", origin);
  bool is_shape = choice_find(&shapes, name, reader->error);
  bool is_path = workload_is_file(name) || (!is_shape && access(path, F_OK) == 0);
  return settings_add(&section->workloads, name, is_path ? path : name, origin, reader->error);
}

static bool add_key(Reader *reader, const char *key, const char *value) {
  Suite *suite = reader->suite;
  Section *section = &suite->sections[suite->count - 1];
  char origin[PATH_MAX], path[PATH_MAX + MAX_LINE];
  snprintf(origin, sizeof origin, "%.2000s:%d: %.100s", suite->path, reader->line, key);
  if (strcmp(key, "workload") == 0) return add_workload(reader, section, value, origin);
  const Option *option = option_find(key);
  if (option && option->whole_run && suite->count > 1)
    return error_set(reader->error,
                     "%s: holds for the whole run; put it before the first [section]", origin);
  if (*value && (strcmp(key, "out") == 0 || (strcmp(key, "against") == 0 && strchr(value, '/')))) {
    path_beside(suite, value, path, sizeof path);
    value = path;
  }
  return option_set(&section->settings, key, value, origin, reader->error);
}

/* Takes `--Dry_Run` for `dry-run`, and a value with or without quotes round it. */
static int take_key(void *user, const char *, const char *name, const char *text) {
  Reader *reader = user;
  char key[MAX_LINE + 1], value[MAX_LINE + 1];
  snprintf(key, sizeof key, "%s", name + strspn(name, "-"));
  for (char *letter = key; *letter; letter++)
    *letter = *letter == '_' ? '-' : (char)tolower((unsigned char)*letter);
  int length = (int)strlen(text);
  bool quoted = length > 1 && strchr("\"'", *text) && strchr(text + 1, *text) == text + length - 1;
  snprintf(value, sizeof value, "%.*s", length - 2 * quoted, text + quoted);
  if (add_key(reader, key, value)) return true;
  reader->failed_line = reader->line;
  return false;
}

bool suite_read(const char *path, Suite *suite, Error *error) {
  *suite = (Suite){.path = allocate_text(error, "%s", path)};
  if (!suite->path || !add_section(suite, error)) return false;
  Reader reader = {.suite = suite, .file = fopen(path, "re"), .error = error};
  if (!reader.file) return error_set(error, "%s: %s", path, strerror(errno));
  ini_max_line = MAX_LINE + 3;
  ini_inline_comment_prefixes = ";#";
  int first_bad_line = ini_parse_stream(next_line, &reader, take_key, &reader);
  fclose(reader.file);
  if (first_bad_line && first_bad_line != reader.failed_line)
    return error_set(error, "%s:%d: not `key = value`, a [section] or a # comment", path,
                     first_bad_line);
  for (size_t i = 1; i < suite->count; i++)
    suite->sections[i].settings.defaults = &suite->sections[0].settings;
  return !reader.failed_line;
}

void suite_free(Suite *suite) {
  for (size_t i = 0; i < suite->count; i++) {
    settings_free(&suite->sections[i].settings);
    settings_free(&suite->sections[i].workloads);
  }
  free(suite->sections);
  free(suite->path);
}
