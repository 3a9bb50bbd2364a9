#include "bench/folder.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/random.h"
#include "support/test.h"

/* In the order in which a commit writes them. */
static const char *const written[] = {".journal", "trace.json", "workers.csv", "throughput.csv"};

static void commit(Folder *folder, uint32_t index) {
  Error error;
  fprintf(folder_stream(folder, FILE_TRACE), "event %u,", index);
  fprintf(folder_stream(folder, FILE_WORKERS), "worker %u\r\n", index);
  fprintf(folder_stream(folder, FILE_THROUGHPUT), "cycle %u\r\ncycle %u\r\n", index, index);
  assert_succeeds(folder_commit(folder, (Receipt){index, STATUS_OK, index}, &error), &error);
}

static void measure_files(off_t *sizes) {
  struct stat status;
  for (size_t i = 0; i < COUNT_OF(written); i++)
    sizes[i] = stat(written[i], &status) == 0 ? status.st_size : 0;
}

static Folder *open_here(void) {
  Error error;
  Folder *folder = folder_open(".", true, &error);
  assert_succeeds(folder, &error);
  return folder;
}

TEST(a_commit_that_is_cut_at_any_byte_is_undone_and_the_rest_kept) {
  char path[] = "/tmp/grayset-folder-XXXXXX";
  assert_non_null(mkdtemp(path));
  assert_int_equal(chdir(path), 0);
  Random random = {1};
  for (uint32_t finished = 0; finished < 300; finished++) {
    off_t before[COUNT_OF(written)], after[COUNT_OF(written)];
    Folder *folder = open_here();
    measure_files(before);
    commit(folder, UINT16_MAX);
    measure_files(after);
    folder_close(folder);

    size_t cut = random_below(&random, COUNT_OF(written));
    for (size_t i = cut; i < COUNT_OF(written); i++) {
      off_t part = i == cut ? (off_t)random_below(&random, (uint64_t)(after[i] - before[i])) : 0;
      assert_int_equal(truncate(written[i], before[i] + part), 0);
    }

    folder = open_here();
    measure_files(after);
    assert_memory_equal(after, before, sizeof before);
    assert_int_equal(folder_commits(folder), finished);
    for (uint32_t i = 0; i < finished; i++)
      assert_int_equal(folder_earlier_receipt(folder, i).case_index, i);
    commit(folder, finished);
    folder_close(folder);
  }
  for (size_t i = 0; i < COUNT_OF(written); i++) assert_int_equal(unlink(written[i]), 0);
  assert_int_equal(rmdir(path), 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_commit_that_is_cut_at_any_byte_is_undone_and_the_rest_kept),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
