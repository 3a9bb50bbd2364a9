/* Titled tables with notes, composed once and then written for a terminal, as Markdown, or into the
 * report's page. Running out of memory is remembered, and reported when the text is asked for. */
#pragma once

#include "base/common.h"
#include "base/error.h"

typedef struct {
  char **items;
  size_t count, capacity;
} Texts;

typedef struct {
  const char *heading;
  bool is_number; /* aligned to the right */
  Texts cells;
} TableColumn;

enum { MAX_TABLE_COLUMNS = 40, MAX_TABLES = 9 };

typedef struct {
  char *title;
  TableColumn columns[MAX_TABLE_COLUMNS];
  size_t column_count, row_count, next_column;
  Texts notes;
} Table;

/* Starts as all zeros. Cells and notes go to the last table. */
typedef struct {
  Table tables[MAX_TABLES];
  size_t table_count;
  bool out_of_memory;
} Document;

#define FORMATS(position) __attribute__((format(printf, position, (position) + 1)))

FORMATS(2) void document_table(Document *document, const char *title_format, ...);
void document_row(Document *document);

/* Every row of a table gives the same headings in the same order. They are not copied. */
FORMATS(3) void document_text(Document *document, const char *heading, const char *format, ...);
FORMATS(3) void document_number(Document *document, const char *heading, const char *format, ...);
FORMATS(2) void document_note(Document *document, const char *format, ...);

/* Tables and columns in which nothing was said are left out. */
bool table_is_empty(const Table *table);
bool table_column_is_empty(const TableColumn *column);

/* Whatever the cells hold stays text: it neither drives the terminal nor becomes markup. */
char *document_render(const Document *document, bool markdown, Error *error);
void document_free(Document *document);
