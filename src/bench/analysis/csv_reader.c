#include "bench/analysis/csv_reader.h"

#include <csv.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/analysis/csv_writer.h"

enum {
  MAX_TITLE_LINES = 100,    /* above the header */
  MAX_ROW_BYTES = 16 << 20, /* rows are under 1 kB; a command line may reach 2 MB */
  CHUNK_BYTES = 1 << 16,
};

typedef struct {
  char *text; /* the cells, each with its terminator */
  size_t *starts;
  size_t bytes, cells, byte_capacity, cell_capacity;
} Row;

struct CsvReader {
  char *path;
  FILE *file;
  struct csv_parser parser;
  Row header, row;
  bool row_ended, out_of_memory, after_return, at_end;
  size_t lines_read, row_line;
  size_t position, filled;
  char chunk[CHUNK_BYTES + 1];
};

static const char *row_cell(const Row *row, int column) {
  return column >= 0 && (size_t)column < row->cells ? row->text + row->starts[column] : "";
}

static int row_find(const Row *row, const char *name) {
  for (int column = 0; (size_t)column < row->cells; column++)
    if (strcasecmp(row_cell(row, column), name) == 0) return column;
  return CSV_NO_COLUMN;
}

static void on_cell(void *cell, size_t length, void *context) {
  CsvReader *reader = context;
  Row *row = &reader->row;
  const char *text = cell;
  if (length > 1 && text[0] == '\'' && strchr(CSV_GUARDED_STARTS, text[1])) text++, length--;
  Error error;
  if (!array_reserve(&row->text, &row->byte_capacity, row->bytes + length + 1, 1, &error) ||
      !array_reserve(&row->starts, &row->cell_capacity, row->cells + 1, sizeof(size_t), &error)) {
    reader->out_of_memory = true;
    return;
  }
  row->starts[row->cells++] = row->bytes;
  if (length) memcpy(row->text + row->bytes, text, length);
  row->bytes += length;
  row->text[row->bytes++] = '\0';
}

static void on_row_end(int, void *context) { ((CsvReader *)context)->row_ended = true; }

static int is_space(unsigned char character) { return character == ' '; }

static void restart_parser(CsvReader *reader, char separator) {
  csv_free(&reader->parser);
  csv_init(&reader->parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&reader->parser, separator);
  csv_set_space_func(&reader->parser, is_space);
  reader->row.bytes = reader->row.cells = 0;
}

/* The next bytes up to and including a line ending, or up to the chunk's end. None at the end. */
static bool next_piece(CsvReader *reader, const char **piece, size_t *length, Error *error) {
  if (reader->position == reader->filled) {
    reader->position = 0;
    reader->filled = fread(reader->chunk, 1, CHUNK_BYTES, reader->file);
    reader->chunk[reader->filled] = '\0';
    if (ferror(reader->file)) return error_set(error, "%s: %s", reader->path, strerror(errno));
    if (strlen(reader->chunk) < reader->filled)
      return error_set(error,
                       "%s: has zero bytes, as UTF-16 and workbooks do: save it as UTF-8 CSV",
                       reader->path);
  }
  *piece = reader->chunk + reader->position;
  *length = strcspn(*piece, "\r\n");
  char ending = (*piece)[*length];
  if (ending && !(ending == '\n' && *length == 0 && reader->after_return)) reader->lines_read++;
  reader->after_return = ending == '\r';
  *length += ending != '\0';
  reader->position += *length;
  return true;
}

static bool find_header(CsvReader *reader, const char *key_column, Error *error) {
  while (reader->lines_read < MAX_TITLE_LINES) {
    const char *line;
    size_t length;
    if (!next_piece(reader, &line, &length, error)) return false;
    if (length == 0) break;
    if (strncmp(line, "\xEF\xBB\xBF", 3) == 0) line += 3, length -= 3;
    for (const char *separator = ",;\t|"; *separator; separator++) {
      restart_parser(reader, *separator);
      if (csv_parse(&reader->parser, line, length, on_cell, on_row_end, reader) == length &&
          csv_fini(&reader->parser, on_cell, on_row_end, reader) == 0 && reader->row.cells > 1 &&
          row_find(&reader->row, key_column) != CSV_NO_COLUMN) {
        reader->header = reader->row;
        reader->row = (Row){};
        return true;
      }
    }
  }
  return error_set(error, "%s: no header row with a column '%s'", reader->path, key_column);
}

CsvReader *csv_reader_open(const char *path, const char *key_column, Error *error) {
  CsvReader *reader = allocate(1, sizeof *reader, error);
  if (reader && (reader->path = allocate_text(error, "%s", path))) {
    reader->file = fopen(path, "re");
    if (!reader->file) error_set(error, "%s: %s", path, strerror(errno));
    if (reader->file && find_header(reader, key_column, error)) return reader;
  }
  csv_reader_close(reader);
  return nullptr;
}

void csv_reader_close(CsvReader *reader) {
  if (!reader) return;
  if (reader->file) fclose(reader->file);
  csv_free(&reader->parser);
  free(reader->header.text);
  free(reader->header.starts);
  free(reader->row.text);
  free(reader->row.starts);
  free(reader->path);
  free(reader);
}

int csv_reader_column(const CsvReader *reader, const char *name) {
  return row_find(&reader->header, name);
}

bool csv_reader_require(const CsvReader *reader, const char *name, int *column, Error *error) {
  *column = csv_reader_column(reader, name);
  return *column != CSV_NO_COLUMN ||
         error_set(error, "%s: the header has no column '%s'", reader->path, name);
}

bool csv_reader_blame(const CsvReader *reader, int column, Error *error) {
  if (column != CSV_NO_COLUMN) error_context(error, "%s", row_cell(&reader->header, column));
  return error_context(error, "%s: line %zu", reader->path, reader->row_line);
}

static bool refuse_row(const CsvReader *reader, const char *cause, Error *error) {
  error_set(error, "%s", cause);
  return csv_reader_blame(reader, CSV_NO_COLUMN, error);
}

static bool read_row(CsvReader *reader, Error *error) {
  reader->row.bytes = reader->row.cells = 0;
  reader->row_ended = false;
  for (size_t bytes = 0; !reader->row_ended && !reader->at_end;) {
    if (bytes == 0) reader->row_line = reader->lines_read + 1;
    const char *piece;
    size_t length;
    if (!next_piece(reader, &piece, &length, error)) return false;
    reader->at_end = length == 0;
    if (bytes == 0 && (*piece == '\r' || *piece == '\n')) continue;
    if ((bytes += length) > MAX_ROW_BYTES)
      return refuse_row(reader, "the row is over 16 MB", error);
    if (reader->at_end
            ? csv_fini(&reader->parser, on_cell, on_row_end, reader) != 0
            : csv_parse(&reader->parser, piece, length, on_cell, on_row_end, reader) != length)
      return refuse_row(reader, "a quotation mark is out of place or never closed", error);
  }
  return !reader->out_of_memory || refuse_row(reader, "out of memory", error);
}

bool csv_reader_next(CsvReader *reader, bool *found, Error *error) {
  const Row *row = &reader->row;
  do {
    if (!read_row(reader, error)) return false;
    *found = row->bytes > row->cells;
  } while (!*found && !reader->at_end);
  if (*found && reader->at_end && row->cells < reader->header.cells)
    return refuse_row(reader, "the last row is cut short; if the run was killed, --resume it",
                      error);
  for (size_t column = reader->header.cells; column < row->cells; column++)
    if (*row_cell(row, (int)column))
      return refuse_row(reader, "the row has more cells than the header", error);
  return true;
}

const char *csv_reader_text(const CsvReader *reader, int column) {
  return row_cell(&reader->row, column);
}

static const char digits[] = "0123456789";

/* The length of the thousands separator that `text` starts with, or 0. */
static size_t separator_length(const char *text) {
  static const char *const separators[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
  for (size_t i = 0; i < COUNT_OF(separators); i++)
    if (strncmp(text, separators[i], strlen(separators[i])) == 0) return strlen(separators[i]);
  return 0;
}

/* A whole number in a spreadsheet's formats. Only 12.000 and 12,000 can be read in two ways. */
static bool parse_formatted(const char *text, double *number, Error *error) {
  char plain[64];
  size_t length = strspn(text, digits);
  if (length == 0 || strlen(text) >= sizeof plain)
    return error_set(error, "'%.80s' is not a whole number", text);
  const char *rest = text + length;
  if (length <= 3 && *text != '0' && (!strcmp(rest, ".000") || !strcmp(rest, ",000")))
    return error_set(error, "'%s' may have decimals or a thousands separator: save plain numbers",
                     text);
  memcpy(plain, text, length);
  bool may_group = length <= 3 && *text != '0' && !strpbrk(text, "eE");
  const char *first = rest;
  size_t step = may_group ? separator_length(first) : 0;
  for (; step && !strncmp(rest, first, step) && strspn(rest + step, digits) == 3;
       rest += step + 3) {
    memcpy(plain + length, rest + step, 3);
    length += 3;
  }
  snprintf(plain + length, sizeof plain - length, "%s", rest);
  if (plain[length] == ',') plain[length] = '.';
  char *end;
  *number = strtod(plain, &end);
  if (*end || strpbrk(plain, "xX") || *number != floor(*number) || *number >= 0x1p64)
    return error_set(error, "'%s' is not a whole number", text);
  return true;
}

bool csv_reader_count(const CsvReader *reader, int column, uint64_t *count, Error *error) {
  const char *text = csv_reader_text(reader, column);
  *count = UINT64_MAX;
  if (!*text) return true;
  char *end;
  errno = 0;
  *count = strtoull(text, &end, 10);
  if (isdigit((unsigned char)*text) && !*end && !errno) return true;
  double number = 0;
  if (!parse_formatted(text, &number, error)) return csv_reader_blame(reader, column, error);
  *count = (uint64_t)number;
  return true;
}
