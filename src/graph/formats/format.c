#include "graph/formats/format.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/allocate.h"
#include "graph/formats/reader.h"
#include "graph/formats/unsupported.h"

/* Tried in this order. */
static const Choice *const rows[] = {
    &graph_file_format.choice,    &v8_format.choice,
    &hprof_format.choice,         &ruby_format.choice,
    &matrix_market_format.choice, &edge_list_format.choice,
    &dot_format.choice,           nullptr,
};

const ChoiceTable formats = {"format", rows};

/* How much of a file its format is recognised by. */
enum { OPENING_BYTES = 300 };

static const Format *recognise(Input *input, Error *error) {
  if (!input_fill(input, OPENING_BYTES) || !unsupported_check(input, error)) return nullptr;
  for (const Choice *const *row = rows; *row; row++) {
    const Format *format = (const Format *)*row;
    if (format->recognise && format->recognise(input)) return format;
  }
  error_set(error,
            "byte offset 0: unsupported format: these are not the first bytes of a .graph file, V8 "
            "snapshot, hprof or Ruby dump or Matrix Market file, and an edge list's name ends in "
            ".csv, .tsv, .el, .wel or .txt");
  return nullptr;
}

static bool read_input(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  const Format *format = recognise(input, error);
  if (!format) return false;
  if (options->roots && !format->takes_roots)
    return error_set(error, "--root is for edge lists and matrices; this file has its own roots");
  if (!format->read(input, options, graph, error)) return false;
  return graph->objects > 0 || input_fail_at(input, input_offset(input), "the file has no objects");
}

bool format_read(const char *path, const ReadOptions *options, Graph *graph, Error *error) {
  *graph = (Graph){};
  Input input;
  bool succeeded = input_open(&input, path, error) && read_input(&input, options, graph, error);
  input_close(&input);
  if (succeeded) return true;
  graph_free(graph);
  return error_context(error, "%s", path);
}

static const Format *find_writer(const char *path, Error *error) {
  const char *ending = strrchr(path, '.'), *separator = "";
  error_set(error, "the name must end in one of");
  for (const Choice *const *row = rows; *row; row++) {
    const Format *format = (const Format *)*row;
    if (!format->write) continue;
    if (ending && strcasecmp(ending, format->ending) == 0) return format;
    error_append(error, "%s %s", separator, format->ending);
    separator = ",";
  }
  return nullptr;
}

static bool system_error(Error *error) { return error_set(error, "%s", strerror(errno)); }

/* Writes a draft and then renames it, so that the path never holds half a graph. */
static bool write_through(const char *draft, const char *path, const Format *format,
                          const Graph *graph, Error *error) {
  FILE *file = fopen(draft, "wxe");
  if (!file) return system_error(error);
  struct stat old; /* a private file stays private */
  bool written = stat(path, &old) != 0 || fchmod(fileno(file), old.st_mode & ACCESSPERMS) == 0 ||
                 system_error(error);
  written = written && format->write(file, graph, error) && (!ferror(file) || system_error(error));
  if (fclose(file) != 0 && written) written = system_error(error);
  if (written && rename(draft, path) != 0) written = system_error(error);
  if (!written) unlink(draft);
  return written;
}

bool format_write(const char *path, const Graph *graph, Error *error) {
  const Format *format = find_writer(path, error);
  char *draft = format ? allocate_text(error, "%s.%d.part", path, getpid()) : nullptr;
  bool written = draft && write_through(draft, path, format, graph, error);
  free(draft);
  return written || error_context(error, "cannot write %s", path);
}
