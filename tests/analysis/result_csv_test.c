#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/random.h"
#include "bench/analysis/csv_reader.h"
#include "bench/analysis/csv_writer.h"
#include "support/test.h"

static Error error;

static FILE *scratch_file(void) { return fdopen(memfd_create("csv", 0), "w+"); }

/* Closes the file. */
static CsvReader *reader_of(FILE *file) {
  char path[64];
  snprintf(path, sizeof path, "/proc/self/fd/%d", fileno(file));
  fflush(file);
  CsvReader *reader = csv_reader_open(path, "case", &error);
  fclose(file);
  return reader;
}

/* Reads every row, and gives the last one's count in the column `ns`. */
static bool read_last_count(const char *text, uint64_t *count) {
  FILE *file = scratch_file();
  fputs(text, file);
  CsvReader *reader = reader_of(file);
  int column;
  bool found, ok = reader && csv_reader_require(reader, "ns", &column, &error);
  while (ok && (ok = csv_reader_next(reader, &found, &error)) && found)
    ok = csv_reader_count(reader, column, count, &error);
  csv_reader_close(reader);
  return ok;
}

TEST(any_text_reads_back_unchanged) {
  enum { ROWS = 20000 };
  static const char alphabet[] = "=+-@'\",;| \t\r\na1\xc3\xa9";
  static char texts[ROWS][8];
  Random random = {1};
  CsvWriter writer = {scratch_file()};
  fputs("case,text\r\n", writer.file);
  for (size_t row = 0; row < ROWS; row++) {
    for (size_t i = random_below(&random, sizeof *texts); i-- > 0;)
      texts[row][i] = alphabet[random_below(&random, strlen(alphabet))];
    csv_put_count(&writer, row);
    csv_put_text(&writer, texts[row]);
    csv_end_row(&writer);
  }
  CsvReader *reader = reader_of(writer.file);
  bool found;
  for (size_t row = 0; row <= ROWS; row++) {
    assert_succeeds(csv_reader_next(reader, &found, &error), &error);
    assert_int_equal(found, row < ROWS);
    if (found) assert_string_equal(csv_reader_text(reader, 1), texts[row]);
  }
  csv_reader_close(reader);
}

TEST(formulas_are_guarded_and_numbers_are_bare) {
  char text[128] = "";
  CsvWriter writer = {fmemopen(text, sizeof text, "w")};
  csv_put_text(&writer, "=1+1");
  csv_put_text(&writer, "ok");
  csv_put_count(&writer, UINT64_MAX);
  csv_put_number(&writer, -1.5);
  csv_put_number(&writer, 123456789.4);
  csv_end_row(&writer);
  fclose(writer.file);
  assert_string_equal(text, "\"'=1+1\",ok,,-1.5,123456789\r\n");
}

TEST(a_spreadsheets_forms_give_the_same_number) {
  static const char *const files[] = {
      "\xEF\xBB\xBF\"case\",ns\r\na,1234500\r\n",
      "sep=;\nMy results\n\nNS;Case;\n1.234.500,00;a;\n;;\n\n",
      "case\tns\ra\t1.2345E+06",
      "case;ns\na;1,2345e6\n",
      "case, ns\na, \"1,234,500.0\"\n",
      "case,ns,detail\na,1\u202f234\u202f500\n",
  };
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    uint64_t count = 0;
    assert_succeeds(read_last_count(files[i], &count), &error);
    assert_int_equal(count, 1234500);
  }
}

TEST(damage_is_named_with_its_line) {
  static const char *const files[][2] = {
      {"", "no header row with a column 'case'"},
      {"case,time\n", "no column 'ns'"},
      {"case,ns\r\na,1\r\n\r\nb,12.000\r\n", "line 4: ns: '12.000' may have decimals"},
      {"case,ns\na,-5\n", "line 2: ns: '-5' is not a whole number"},
      {"case,ns\na,1.5\n", "not a whole number"},
      {"case,ns\na,99999999999999999999\n", "not a whole number"},
      {"case,ns\na,1,234\n", "line 2: the row has more cells"},
      {"case,ns\n\"a,1\nb,2\n", "line 2: a quotation mark"},
      {"case,ns,detail\na,12", "line 2: the last row is cut short"},
  };
  uint64_t count;
  for (size_t i = 0; i < COUNT_OF(files); i++)
    assert_fails_with(read_last_count(files[i][0], &count), &error, files[i][1]);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_text_reads_back_unchanged),
      cmocka_unit_test(formulas_are_guarded_and_numbers_are_bare),
      cmocka_unit_test(a_spreadsheets_forms_give_the_same_number),
      cmocka_unit_test(damage_is_named_with_its_line),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
