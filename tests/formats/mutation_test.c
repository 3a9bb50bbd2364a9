/* The fuzzers' checks, on seeded mutations of every reader's fixtures. */
#include <glob.h>

#include "base/random.h"
#include "fuzz/exercise.h"
#include "support/test.h"

enum { MOST_BYTES = 4096, MUTANTS = 400 };

typedef struct {
  const char *path;
  char bytes[MOST_BYTES];
  size_t count;
} Sample;

static void for_each_fixture(const char *format, void (*check)(Scratch *, const Sample *)) {
  char pattern[100];
  glob_t found;
  Scratch scratch;
  snprintf(pattern, sizeof pattern, "tests/formats/fixtures/%s/*", format);
  if (glob(pattern, 0, nullptr, &found) != 0) fail_msg("%s has no fixtures", format);
  assert_true(scratch_open(&scratch, ".csv"));
  for (size_t i = 0; i < found.gl_pathc; i++) {
    Sample sample = {found.gl_pathv[i]};
    FILE *file = fopen(sample.path, "r");
    assert_non_null(file);
    sample.count = fread(sample.bytes, 1, MOST_BYTES, file);
    fclose(file);
    check(&scratch, &sample);
  }
  scratch_close(&scratch);
  globfree(&found);
}

static bool is_accepted(Scratch *scratch, const Sample *sample) {
  bool accepted = false;
  assert_true(scratch_fill(scratch, sample->bytes, sample->count));
  const char *fault = exercise(scratch, &accepted);
  if (fault) fail_msg("%s, changed: %s", sample->path, fault);
  return accepted;
}

static void mutate(Sample *sample, Random *random) {
  static const char telling[] = "\0\1\377\n\r\t \",;#0129[]{}-";
  char *bytes = sample->bytes;
  size_t at = random_below(random, sample->count), rest = sample->count - at;
  size_t length = random_below(random, MIN(rest, 24));
  switch (random_below(random, 4)) {
    case 0:
      bytes[at] ^= (char)(1 << random_below(random, 8));
      break;
    case 1:
      bytes[at] = telling[random_below(random, sizeof telling)];
      break;
    case 2: /* removes a piece */
      memmove(bytes + at, bytes + at + length, rest - length);
      sample->count -= length;
      break;
    default: /* repeats one */
      if (sample->count + length > MOST_BYTES) break;
      memmove(bytes + at + length, bytes + at, rest);
      sample->count += length;
  }
}

static void check_mutants(Scratch *scratch, const Sample *original) {
  assert_true(is_accepted(scratch, original));
  Random random = {original->count};
  unsigned accepted = 0;
  for (unsigned i = 0; i < MUTANTS; i++) {
    Sample mutant = *original;
    for (unsigned changes = 1 + i % 3; changes > 0; changes--) mutate(&mutant, &random);
    accepted += is_accepted(scratch, &mutant);
  }
  assert_in_range(accepted, 1, MUTANTS - 1);
}

TEST(a_damaged_file_gives_a_sound_graph_or_an_error_that_says_where) {
  for (const Choice *const *row = formats.rows; *row; row++)
    if (((const Format *)*row)->read) for_each_fixture((*row)->name, check_mutants);
}

static void check_prefixes(Scratch *scratch, const Sample *whole) {
  /* A few bytes are no longer known as a dump, and the scratch file is named as an edge list. */
  enum { SIGNATURE_BYTES = 13 };
  for (Sample cut = *whole; --cut.count >= SIGNATURE_BYTES;)
    if (is_accepted(scratch, &cut)) fail_msg("%s is read at %zu bytes", cut.path, cut.count);
}

TEST(a_truncated_dump_is_never_a_smaller_graph) {
  for_each_fixture("graph", check_prefixes);
  for_each_fixture("v8", check_prefixes);
  for_each_fixture("hprof", check_prefixes);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_damaged_file_gives_a_sound_graph_or_an_error_that_says_where),
      cmocka_unit_test(a_truncated_dump_is_never_a_smaller_graph),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
