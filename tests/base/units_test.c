#include "base/units.h"

#include "support/test.h"

static Error error;

static uint64_t count(const char *text) {
  uint64_t value;
  assert_succeeds(parse_count(text, 0, UINT64_MAX, &value, &error), &error);
  return value;
}

TEST(suffixes_are_powers_of_a_thousand_in_either_case) {
  assert_int_equal(count("8m"), 8000000);
  assert_int_equal(count("1.1K"), 1100);
  assert_int_equal(count("2G"), 2000000000);
  assert_int_equal(count("18446744073709551615"), UINT64_MAX);
}

TEST(what_is_not_a_count_in_range_is_named) {
  static const char *const texts[] = {"", "m", "8mb", "1,5", "nan", "inf", "-1", "1.5", "101"};
  uint64_t value;
  for (size_t i = 0; i < COUNT_OF(texts); i++)
    assert_fails_with(parse_count(texts[i], 0, 100, &value, &error), &error, "is not a");
}

TEST(a_percentage_is_a_fraction) {
  double value;
  assert_succeeds(parse_number("25%", 0, 1, &value, &error), &error);
  assert_true(value == 0.25);
}

TEST(quantities_have_three_digits) {
  assert_string_equal(format_bytes(256e6).text, "256 MB");
  assert_string_equal(format_duration(999600).text, "1.00 ms");
  assert_string_equal(format_duration(12345).text, "12.3 us");
  assert_string_equal(format_count(7).text, "7");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(suffixes_are_powers_of_a_thousand_in_either_case),
      cmocka_unit_test(what_is_not_a_count_in_range_is_named),
      cmocka_unit_test(a_percentage_is_a_fraction),
      cmocka_unit_test(quantities_have_three_digits),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
