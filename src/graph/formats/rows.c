#include "graph/formats/rows.h"

#include <stdlib.h>

#include "graph/formats/reader.h"

/* Between spaces, a quote further on is more likely part of a remark than the start of a field. */
enum { QUOTABLE_WORDS = 3 };

void rows_start(Rows *rows, Lines lines, char separator) {
  *rows = (Rows){.lines = lines, .separator = separator};
  csv_init(&rows->parser, CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(&rows->parser, separator);
  csv_set_blk_size(&rows->parser, 4096);
}

void rows_free(Rows *rows) {
  csv_free(&rows->parser);
  free(rows->unquoted);
}

bool line_is_idle(Span line) {
  line = trim(line);
  return !line.length || line.text[0] == '#' || line.text[0] == '%' || span_starts_with(line, "//");
}

static inline void add_field(Rows *rows, Span field) {
  bool is_gap = rows->separator == ' ' &&
                (!field.length || span_is(field, "->") || span_is(field, "\xE2\x86\x92"));
  if (!is_gap && rows->fields < ROW_FIELDS) rows->field[rows->fields++] = field;
}

/* These two return false on meeting a quoted field. */
static bool split_words(Rows *rows, Span rest) {
  while (rest.length) {
    Span word = trim(next_word(&rest));
    if (span_starts_with(word, "\"") && rows->fields < QUOTABLE_WORDS) return false;
    add_field(rows, word);
  }
  return true;
}

static bool split_at_separators(Rows *rows, Span line) {
  for (const char *at = line.text, *end = at + line.length; at < end; at += at < end) {
    const char *start = at;
    while (at < end && *at != rows->separator) at++;
    Span field = trim((Span){start, at - start});
    if (span_starts_with(field, "\"")) return false;
    add_field(rows, field);
  }
  return true;
}

static void on_field(void *text, size_t length, void *context) {
  Rows *rows = context;
  char *copy = rows->unquoted + rows->unquoted_bytes;
  if (length) memcpy(copy, text, length);
  rows->unquoted_bytes += length;
  add_field(rows, trim((Span){copy, length}));
}

static void on_row_end(int ending, void *context) {
  (void)ending;
  ((Rows *)context)->row_ended = true;
}

static bool feed(Rows *rows, const char *text, size_t length) {
  if (csv_parse(&rows->parser, text, length, on_field, on_row_end, rows) == length) return true;
  return lines_fail_at(&rows->lines, rows->line, "%s",
                       csv_error(&rows->parser) == CSV_EPARSE
                           ? "a misplaced quote: quote a whole field, and double the quotes in it"
                           : "out of memory");
}

/* libcsv has one separator, so where that is a space it is given spaces for tabs. */
static bool feed_line(Rows *rows, Span line) {
  for (const char *tab; rows->separator == ' ' && (tab = memchr(line.text, '\t', line.length));) {
    if (!feed(rows, line.text, tab - line.text) || !feed(rows, " ", 1)) return false;
    line = span_after(line, tab + 1 - line.text);
  }
  return feed(rows, line.text, line.length) && feed(rows, "\n", 1);
}

NEVER_INLINE static bool split_quoted(Rows *rows, Span line) {
  size_t capacity = rows->unquoted ? MAX_LINE_BYTES : 0;
  rows->lines.failed =
      !reader_reserve(&rows->unquoted, &capacity, MAX_LINE_BYTES, 1, rows->lines.input->error);
  rows->fields = rows->unquoted_bytes = 0;
  rows->row_ended = false;
  if (span_starts_with(line, "\xEF\xBB\xBF")) line = span_after(line, 3);
  for (size_t bytes = line.length; !rows->lines.failed; bytes += 1 + line.length) {
    if (bytes > MAX_LINE_BYTES)
      return lines_fail_at(&rows->lines, rows->line, "a quote is not closed within 1 MB");
    if (!feed_line(rows, line)) return false;
    if (rows->row_ended) return true;
    if (!lines_next(&rows->lines, &line) && !rows->lines.failed)
      return lines_fail_at(&rows->lines, rows->line, "a quote is never closed");
  }
  return false;
}

bool rows_next(Rows *rows) {
  for (Span line; lines_next(&rows->lines, &line);) {
    if (line_is_idle(line)) continue;
    rows->line = rows->lines.number;
    rows->fields = 0;
    bool split = rows->separator == ' ' ? split_words(rows, line) : split_at_separators(rows, line);
    if (!split && !split_quoted(rows, line)) return false;
    while (rows->fields && !rows->field[rows->fields - 1].length) rows->fields--;
    /* A spreadsheet quotes a comment that has a separator in it. */
    if (rows->fields > 1 || (rows->fields == 1 && !line_is_idle(rows->field[0]))) return true;
  }
  return false;
}

static inline bool take_number(const char **at, Span *field, uint64_t *number) {
  const char *first = *at, *end = span_scan_number(first, number);
  *field = (Span){first, end - first};
  *at = end;
  return end != first;
}

bool rows_next_numbers(Rows *rows, uint64_t numbers[2]) {
  enum { ROOM = 2 * SPAN_MAX_DIGITS + 4 };
  Input *input = rows->lines.input;
  const char *at = input->next;
  if (input_available(input) < ROOM || !take_number(&at, &rows->field[0], &numbers[0]) ||
      *at != rows->separator)
    return false;
  at++;
  if (!take_number(&at, &rows->field[1], &numbers[1])) return false;
  rows->fields = 2;
  if (*at == rows->separator) {
    const char *rest = ++at, *last = input->next + MIN(input_available(input) - 2, MAX_LINE_BYTES);
    while (at < last && (unsigned char)*at > '"') at++; /* stops at any blank, quote or ending */
    rows->field[2] = (Span){rest, at - rest};
    rows->fields += at > rest;
  }
  at += *at == '\r';
  if (*at != '\n') return false;
  input->next = at + 1;
  rows->line = ++rows->lines.number;
  return true;
}
