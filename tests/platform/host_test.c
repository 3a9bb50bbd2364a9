#include "platform/host.h"

#include "base/random.h"
#include "support/test.h"

#define MACHINES "tests/platform/machines/"

constexpr uint64_t TICK_NS = 10'000'000;

TEST(idle_time_is_neither_given_nor_withheld_and_guests_count_once) {
  HostTime time = host_time_in(MACHINES "v2/proc/stat");
  assert_true(time.measured);
  assert_int_equal(time.given_ns, 1239 * TICK_NS);
  assert_int_equal(time.withheld_ns, 600 * TICK_NS);
}

TEST(counts_that_are_missing_or_go_back_are_not_measured) {
  HostTime missing = host_time_in(MACHINES "unlimited/proc/stat"), early = {true, 5, 7};
  assert_false(missing.measured);
  assert_false(host_time_in(MACHINES "v1/proc/stat").measured);
  assert_false(host_time_between(missing, early).measured);
  assert_false(host_time_between(early, (HostTime){true, 9, 6}).measured);
  assert_int_equal(host_time_between(early, (HostTime){true, 9, 8}).withheld_ns, 1);
}

static HostTime in_ticks(uint64_t given_ns, uint64_t withheld_ns) {
  return (HostTime){true, given_ns / TICK_NS * TICK_NS, withheld_ns / TICK_NS * TICK_NS};
}

/* Whether a stretch is flagged, from a random place between two ticks. */
static bool is_flagged(Random *random, uint64_t given_ns, uint64_t withheld_ns) {
  uint64_t given = random_next(random) % TICK_NS, withheld = random_next(random) % TICK_NS;
  return host_was_busy(host_time_between(in_ticks(given, withheld),
                                         in_ticks(given + given_ns, withheld + withheld_ns)));
}

TEST(rounding_flags_no_quiet_stretch_and_hides_no_long_busy_one) {
  Random random = {1};
  for (unsigned i = 0; i < 10000; i++) {
    uint64_t given = (random_next(&random) % (1000 * TICK_NS)) >> i % 10;
    assert_false(is_flagged(&random, given, given / 25));
    given += 50 * TICK_NS;
    assert_true(is_flagged(&random, given, given / 10));
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(idle_time_is_neither_given_nor_withheld_and_guests_count_once),
      cmocka_unit_test(counts_that_are_missing_or_go_back_are_not_measured),
      cmocka_unit_test(rounding_flags_no_quiet_stretch_and_hides_no_long_busy_one),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
