#include "bench/analysis/statistics.h"

#include "base/random.h"
#include "bench/analysis/pause_statistics.h"
#include "bench/analysis/verdicts.h"
#include "support/test.h"

enum { TRIALS = 3000, MOST = 40 };

static double normal(Random *random) {
  double radius = sqrt(-2 * log1p(-random_fraction(random)));
  return radius * cos(2 * M_PI * random_fraction(random));
}

static void assert_near(double value, double expected, double tolerance) {
  if (!(fabs(value - expected) <= tolerance)) fail_msg("%g is not %g", value, expected);
}

TEST(critical_values_match_the_tables) {
  static const double rows[][3] = {{0.95, 1, 12.706},   {0.95, 2, 4.303},  {0.95, 4, 2.776},
                                   {0.95, 29, 2.045},   {0.99, 10, 3.169}, {0.999, 5, 6.869},
                                   {0.999, 1, 636.619}, {0.5, 3, 0.765},   {0.95, 1e6, 1.960}};
  for (size_t i = 0; i < COUNT_OF(rows); i++)
    assert_near(student_critical_value(rows[i][0], rows[i][1]), rows[i][2], 0.0006);
}

/* Each of these estimates a quantity whose true value is 2. */
static Estimate of_times(Random *random, size_t count) {
  double times[MOST];
  for (size_t i = 0; i < count; i++) times[i] = 2 * exp(0.2 * normal(random));
  return estimate_geometric_mean(times, count, CONFIDENCE);
}

static Estimate of_differences(Random *random, size_t count) {
  double differences[MOST];
  for (size_t i = 0; i < count; i++) differences[i] = 2 + 5 * normal(random);
  return estimate_mean(differences, count, CONFIDENCE);
}

static Estimate of_separate_runs(Random *random, size_t count) {
  double over[MOST], under[MOST + 2];
  for (size_t i = 0; i < count; i++) over[i] = 6 * exp(0.1 * normal(random));
  for (size_t i = 0; i < count + 2; i++) under[i] = 3 * exp(0.25 * normal(random));
  return estimate_unpaired_ratio(over, count, under, count + 2, CONFIDENCE);
}

static Estimate of_pairs(Random *random, size_t count) {
  double ratios[MOST];
  for (size_t i = 0; i < count; i++) ratios[i] = 2 * exp(0.05 * normal(random));
  return estimate_trimmed_geometric_mean(ratios, count, CONFIDENCE);
}

static double disturbed_time(Random *random) {
  double neighbour = random_below(random, 20) == 0 ? 1 + random_fraction(random) : 1;
  return neighbour * exp(0.03 * normal(random));
}

static Estimate of_disturbed_pairs(Random *random, size_t count) {
  double ratios[MOST];
  for (size_t i = 0; i < count; i++) {
    ratios[i] = 2 * disturbed_time(random);
    ratios[i] /= disturbed_time(random);
  }
  return estimate_trimmed_geometric_mean(ratios, count, CONFIDENCE);
}

static void assert_covers(Estimate (*simulate)(Random *, size_t), size_t count) {
  Random random = {count};
  double covered = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    Estimate estimate = simulate(&random, count);
    covered += estimate.low <= 2 && 2 <= estimate.high;
  }
  print_message("%zu invocations: %.1f%%\n", count, 100 * covered / TRIALS);
  assert_near(covered / TRIALS, 0.95, 0.02);
}

TEST(intervals_cover_the_truth_95_times_in_100) {
  Estimate (*const simulations[])(Random *, size_t) = {of_times, of_differences, of_separate_runs,
                                                       of_pairs};
  static const size_t counts[] = {3, 5, 8, 10, 30};
  for (size_t i = 0; i < COUNT_OF(simulations); i++)
    for (size_t j = 0; j < COUNT_OF(counts); j++) assert_covers(simulations[i], counts[j]);
  assert_covers(of_disturbed_pairs, 10);
  assert_covers(of_disturbed_pairs, 30);
}

TEST(a_few_disturbed_pairs_do_not_hide_a_slowdown) {
  double ratios[] = {1.15, 1.16, 0.4, 1.14, 1.15, 3, 1.16, 1.14, 0.6, 1.15};
  assert_int_equal(verdict_of(estimate_geometric_mean(ratios, 10, CONFIDENCE), 0.05),
                   VERDICT_INCONCLUSIVE);
  assert_int_equal(verdict_of(estimate_trimmed_geometric_mean(ratios, 10, CONFIDENCE), 0.05),
                   VERDICT_SLOWER);
}

TEST(too_few_or_zero_figures_give_no_interval) {
  double figures[] = {8, 2, 0};
  Estimate single = estimate_geometric_mean(figures, 1, CONFIDENCE);
  assert_near(single.value, 8, 1e-9);
  assert_true(isnan(single.low) && isnan(single.high));
  assert_int_equal(verdict_of(single, 0.05), VERDICT_INCONCLUSIVE);
  assert_true(isnan(estimate_geometric_mean(figures, 3, CONFIDENCE).value));
  assert_true(isinf(analysis_half_width(figures, 1)));
  assert_near(analysis_half_width((double[]){100, 101, 102}, 3), 0.0249, 0.0001);
}

TEST(percentiles_are_values_that_occurred) {
  double values[100];
  for (int i = 0; i < 100; i++) values[i] = i + 1;
  assert_near(percentile(values, 100, 0.99), 99, 0);
  assert_near(percentile(values, 100, 0.07), 7, 0);
  assert_near(percentile(values, 10, 0.99), 10, 0);
  assert_near(median(values, 4), 2.5, 0);
}

TEST(the_worst_window_is_the_one_that_trying_all_finds) {
  Random random = {1};
  for (int trial = 0; trial < 500; trial++) {
    Stretch pauses[12];
    bool paused[400] = {};
    size_t count = random_below(&random, COUNT_OF(pauses) + 1), now = 0;
    for (size_t i = 0; i < count; i++) {
      pauses[i].start = (double)(now += 1 + random_below(&random, 12));
      for (size_t left = random_below(&random, 9); left > 0; left--) paused[now++] = true;
      pauses[i].end = (double)now;
    }
    size_t window = 1 + random_below(&random, 100), most = 0;
    for (size_t start = 0; start < now; start++) {
      size_t inside = 0;
      for (size_t tick = start; tick < start + window; tick++) inside += paused[tick];
      most = MAX(most, inside);
    }
    assert_near(most_paused_in_window(pauses, count, (double)window), (double)most, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(critical_values_match_the_tables),
      cmocka_unit_test(intervals_cover_the_truth_95_times_in_100),
      cmocka_unit_test(a_few_disturbed_pairs_do_not_hide_a_slowdown),
      cmocka_unit_test(too_few_or_zero_figures_give_no_interval),
      cmocka_unit_test(percentiles_are_values_that_occurred),
      cmocka_unit_test(the_worst_window_is_the_one_that_trying_all_finds),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
