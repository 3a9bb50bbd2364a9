#include "bench/analysis/document.h"

#include <assert.h>
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

static Table *last_table(Document *document) {
  return &document->tables[document->table_count - 1];
}

__attribute__((format(printf, 2, 0))) static char *compose(Document *document, const char *format,
                                                           va_list arguments) {
  char *text;
  if (vasprintf(&text, format, arguments) < 0) {
    document->out_of_memory = true;
    return nullptr;
  }
  for (char *at = text; *at; at++)
    if (iscntrl((unsigned char)*at)) *at = ' ';
  return text;
}

static void append(Document *document, Texts *texts, char *text) {
  Error ignored;
  if (text &&
      array_reserve(&texts->items, &texts->capacity, texts->count + 1, sizeof text, &ignored)) {
    texts->items[texts->count++] = text;
  } else {
    document->out_of_memory = true;
    free(text);
  }
}

static Texts *next_column(Document *document, const char *heading, bool is_number) {
  Table *table = last_table(document);
  assert(table->next_column < MAX_TABLE_COLUMNS);
  TableColumn *column = &table->columns[table->next_column++];
  table->column_count = MAX(table->column_count, table->next_column);
  column->heading = heading;
  column->is_number = is_number;
  return &column->cells;
}

void document_table(Document *document, const char *title_format, ...) {
  assert(document->table_count < MAX_TABLES);
  va_list arguments;
  va_start(arguments, title_format);
  document->tables[document->table_count++].title = compose(document, title_format, arguments);
  va_end(arguments);
}

void document_row(Document *document) {
  last_table(document)->row_count++;
  last_table(document)->next_column = 0;
}

void document_text(Document *document, const char *heading, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(document, next_column(document, heading, false), compose(document, format, arguments));
  va_end(arguments);
}

void document_number(Document *document, const char *heading, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(document, next_column(document, heading, true), compose(document, format, arguments));
  va_end(arguments);
}

void document_note(Document *document, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(document, &last_table(document)->notes, compose(document, format, arguments));
  va_end(arguments);
}

bool table_is_empty(const Table *table) { return table->row_count == 0 && table->notes.count == 0; }

bool table_column_is_empty(const TableColumn *column) {
  for (size_t row = 0; row < column->cells.count; row++)
    if (*column->cells.items[row]) return false;
  return true;
}

/* In characters, for UTF-8. */
static int width_of(const char *text) {
  int width = 0;
  for (; *text; text++) width += (*text & 0xC0) != 0x80;
  return width;
}

/* Row 0 is the headings. */
static const char *cell_at(const TableColumn *column, size_t row) {
  return row ? column->cells.items[row - 1] : column->heading;
}

static void write_plain(const Table *table, FILE *file) {
  int widths[MAX_TABLE_COLUMNS] = {};
  for (size_t i = 0; i < table->column_count; i++) {
    if (table_column_is_empty(&table->columns[i])) continue;
    for (size_t row = 0; row <= table->row_count; row++)
      widths[i] = MAX(widths[i], width_of(cell_at(&table->columns[i], row)));
  }
  fprintf(file, "%s\n", table->title);
  for (size_t row = 0; table->row_count && row <= table->row_count; row++) {
    int owed = 0; /* spaces are written only in front of text, so that none ends a line */
    for (size_t i = 0; i < table->column_count; i++) {
      if (widths[i] == 0) continue;
      const char *cell = cell_at(&table->columns[i], row);
      int padding = widths[i] - width_of(cell), before = table->columns[i].is_number ? padding : 0;
      if (*cell) fprintf(file, "%*s%s", owed + before, "", cell);
      owed = 2 + (*cell ? padding - before : owed + padding);
    }
    putc('\n', file);
  }
  for (size_t i = 0; i < table->notes.count; i++) fprintf(file, "%s\n", table->notes.items[i]);
}

static void write_escaped(const char *before, const char *text, const char *after, FILE *file) {
  fputs(before, file);
  for (; *text; text++) {
    if (*text == '<')
      fputs("&lt;", file);
    else if (*text == '>')
      fputs("&gt;", file);
    else if (*text == '&')
      fputs("&amp;", file);
    else
      fprintf(file, "%s%c", strchr("\\`*_[]|~$#@", *text) ? "\\" : "", *text);
  }
  fputs(after, file);
}

static void write_markdown(const Table *table, FILE *file) {
  bool shown[MAX_TABLE_COLUMNS];
  for (size_t i = 0; i < table->column_count; i++)
    shown[i] = !table_column_is_empty(&table->columns[i]);
  write_escaped("### ", table->title, "\n\n", file);
  for (size_t row = 0; table->row_count && row <= table->row_count; row++) {
    for (size_t i = 0; i < table->column_count; i++)
      if (shown[i]) write_escaped("| ", cell_at(&table->columns[i], row), " ", file);
    fputs("|\n", file);
    if (row > 0) continue;
    for (size_t i = 0; i < table->column_count; i++)
      if (shown[i]) fputs(table->columns[i].is_number ? "| ---: " : "| --- ", file);
    fputs("|\n", file);
  }
  for (size_t i = 0; i < table->notes.count; i++)
    write_escaped("\n", table->notes.items[i], "\n", file);
}

char *document_render(const Document *document, bool markdown, Error *error) {
  char *text = nullptr;
  size_t length;
  FILE *file = document->out_of_memory ? nullptr : open_memstream(&text, &length);
  for (size_t i = 0; file && i < document->table_count; i++) {
    if (table_is_empty(&document->tables[i])) continue;
    if (ftell(file) > 0) putc('\n', file);
    (markdown ? write_markdown : write_plain)(&document->tables[i], file);
  }
  if (file && fclose(file) == 0) return text;
  free(text);
  error_set(error, "out of memory");
  return nullptr;
}

static void texts_free(Texts *texts) {
  for (size_t i = 0; i < texts->count; i++) free(texts->items[i]);
  free(texts->items);
}

void document_free(Document *document) {
  for (Table *table = document->tables; table < document->tables + document->table_count; table++) {
    for (size_t i = 0; i < table->column_count; i++) texts_free(&table->columns[i].cells);
    texts_free(&table->notes);
    free(table->title);
  }
}
