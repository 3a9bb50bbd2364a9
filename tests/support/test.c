#include "support/test.h"

#include <string.h>

void assert_succeeds(bool succeeded, const Error *error) {
  if (!succeeded) fail_msg("%s", error->message);
}

void assert_fails_with(bool succeeded, const Error *error, const char *cause) {
  if (succeeded) fail_msg("succeeded, but should fail with \"%s\"", cause);
  if (!strstr(error->message, cause)) fail_msg("\"%s\" lacks \"%s\"", error->message, cause);
}
