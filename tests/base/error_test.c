#include "base/error.h"

#include "support/test.h"

TEST(a_message_keeps_lines_and_any_script_but_no_escape_code) {
  Error error;
  error_set(&error, "unknown key %s", "\033[31m\xc3\xa9\r");
  error_append(&error, "\n\t%s", "\a");
  error_context(&error, "%s", "a\177.ini");
  assert_string_equal(error.message, "a?.ini: unknown key ?[31m\xc3\xa9?\n\t?");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_message_keeps_lines_and_any_script_but_no_escape_code),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
