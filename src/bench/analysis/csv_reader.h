/* Streams the rows of a result file, as written or as a spreadsheet saved it: with commas,
 * semicolons or tabs, any line ending, a byte-order mark, lines above the header, empty rows, and
 * columns in any order and letter case. Every error names the file, and the line if there is one.
 */
#pragma once

#include "base/common.h"
#include "base/error.h"

typedef struct CsvReader CsvReader;

enum { CSV_NO_COLUMN = -1 };

/* The header is the first row that has a cell named `key_column`, such as "case". */
CsvReader *csv_reader_open(const char *path, const char *key_column, Error *error);
void csv_reader_close(CsvReader *reader);

/* The index of the first column with this name, or CSV_NO_COLUMN. */
int csv_reader_column(const CsvReader *reader, const char *name);

/* Likewise, for a column that must be there. */
bool csv_reader_require(const CsvReader *reader, const char *name, int *column, Error *error);

/* Moves to the next row; at the end of the file, `*found` is false. A last row that lacks both
 * cells and its line ending was cut short, and is an error. */
bool csv_reader_next(CsvReader *reader, bool *found, Error *error);

/* A cell of this row, valid until the next. Empty for CSV_NO_COLUMN. */
const char *csv_reader_text(const CsvReader *reader, int column);

/* A whole number, also as 1,234,567 or 1234567.00 or 1.23457E+06. Empty is UINT64_MAX. */
bool csv_reader_count(const CsvReader *reader, int column, uint64_t *count, Error *error);

/* Puts the file, the line and the column's name in front of the error. Returns false. */
bool csv_reader_blame(const CsvReader *reader, int column, Error *error);
