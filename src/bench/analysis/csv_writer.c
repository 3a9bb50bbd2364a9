#include "bench/analysis/csv_writer.h"

#include <csv.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

static void start_cell(CsvWriter *writer) {
  if (writer->in_row) putc(',', writer->file);
  writer->in_row = true;
}

void csv_put_text(CsvWriter *writer, const char *text) {
  start_cell(writer);
  if (!text || !*text) return;
  size_t length = strlen(text);
  if (strchr(CSV_GUARDED_STARTS, *text)) {
    /* libcsv cannot put anything between its opening quote and the text. */
    fputs("\"'", writer->file);
    for (; *text; text++) {
      if (*text == '"') putc('"', writer->file);
      putc(*text, writer->file);
    }
    putc('"', writer->file);
  } else if (strpbrk(text, ",\"\r\n;\t") || *text == ' ' || text[length - 1] == ' ') {
    /* Spreadsheets split at semicolons and tabs too, and what follows could be a formula. */
    csv_fwrite(writer->file, text, length);
  } else {
    fputs(text, writer->file);
  }
}

void csv_put_count(CsvWriter *writer, uint64_t count) {
  start_cell(writer);
  if (count != UINT64_MAX) fprintf(writer->file, "%" PRIu64, count);
}

void csv_put_number(CsvWriter *writer, double number) {
  start_cell(writer);
  if (isfinite(number)) fprintf(writer->file, fabs(number) >= 1e5 ? "%.0f" : "%.6g", number);
}

void csv_end_row(CsvWriter *writer) {
  fputs("\r\n", writer->file);
  writer->in_row = false;
}
