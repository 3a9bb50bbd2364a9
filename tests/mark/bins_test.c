/* The bins in front of a large lane. */
#include "mark/adaptive/bins.h"

#include "base/random.h"
#include "support/test.h"

/* Adds random granules below `end`, from a few loops. Returns how many of their bits the lane
 * then lacks, and clears them. */
static size_t missing_after_binning(Bins bins, size_t end, Random random) {
  enum { LOOPS = 5, ADDED = 300 };
  Error error;
  void *memory = pages_map(bins_bytes(&bins), &small_pages, &error);
  assert_succeeds(memory, &error);
  bins_place(&bins, memory);
  size_t granules[LOOPS * ADDED], missing = 0;
  for (size_t loop = 0; loop < LOOPS; loop++) {
    Binning binning = binning_begin(&bins);
    for (size_t i = loop * ADDED; i < (loop + 1) * ADDED; i++)
      binning_add(&binning, granules[i] = random_below(&random, end));
    binning_end(&binning);
    bins_empty(&bins, random_below(&random, end));
  }
  bins_empty_all(&bins);
  for (size_t i = 0; i < COUNT_OF(granules); i++) missing += !bitmap_test(bins.lane, granules[i]);
  for (size_t i = 0; i < COUNT_OF(granules); i++)
    bins.lane[granules[i] / WORD_BITS] &= ~bit_mask(granules[i]);
  pages_unmap(memory, bins_bytes(&bins));
  return missing;
}

TEST(emptied_bins_have_set_the_bits_that_were_added_and_no_others) {
  enum { WORDS = 1 << 10 };
  for (uint64_t seed = 0; seed < 200; seed++) {
    Random random = {random_mix(seed)};
    uint64_t lane[WORDS] = {};
    size_t end = 1 + random_below(&random, (size_t)WORDS * WORD_BITS);
    unsigned shift = 6 + (unsigned)random_below(&random, 10);
    Bins bins = {nullptr, lane, howmany(end, (size_t)1 << shift), 1 + random_below(&random, 90),
                 shift};
    assert_int_equal(missing_after_binning(bins, end, random), 0);
    for (size_t word = 0; word < WORDS; word++) assert_int_equal(lane[word], 0);
  }
}

TEST(granules_past_32_bits_keep_their_place) {
  enum { SHIFT = 26, BINS = 130 };
  size_t end = (size_t)BINS << SHIFT;
  Error error;
  uint64_t *lane = pages_map(end / 8, &small_pages, &error);
  assert_succeeds(lane, &error);
  assert_int_equal(missing_after_binning((Bins){nullptr, lane, BINS, 4, SHIFT}, end, (Random){1}),
                   0);
  pages_unmap(lane, end / 8);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(emptied_bins_have_set_the_bits_that_were_added_and_no_others),
      cmocka_unit_test(granules_past_32_bits_keep_their_place),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
