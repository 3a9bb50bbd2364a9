#include "platform/limits.h"

#include "support/test.h"

#define MACHINES "tests/platform/machines/"

TEST(a_limit_on_an_ancestor_group_holds_and_the_file_cache_takes_no_room) {
  assert_true(limits_cpu_quota_under(MACHINES "v2") == 2.5);
  assert_int_equal(limits_memory_available_under(MACHINES "v2"), 900000000);
}

TEST(a_container_sees_its_own_v1_group_at_the_mount_point) {
  assert_true(limits_cpu_quota_under(MACHINES "v1") == 0.5);
  assert_int_equal(limits_memory_available_under(MACHINES "v1"), 500000000);
}

TEST(without_limits_there_is_the_whole_machine) {
  assert_true(limits_cpu_quota_under(MACHINES "unlimited") == 0);
  assert_int_equal(limits_memory_available_under(MACHINES "unlimited"), 8192000000);
}

TEST(what_cannot_fit_is_refused_with_its_size) {
  Error error;
  assert_fails_with(limits_check_memory(5e15, "this heap", &error), &error,
                    "this heap needs 5.00 PB");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_limit_on_an_ancestor_group_holds_and_the_file_cache_takes_no_room),
      cmocka_unit_test(a_container_sees_its_own_v1_group_at_the_mount_point),
      cmocka_unit_test(without_limits_there_is_the_whole_machine),
      cmocka_unit_test(what_cannot_fit_is_refused_with_its_size),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
