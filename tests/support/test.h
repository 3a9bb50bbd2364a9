/* What every C test includes: cmocka, and assertions on calls that report through an Error. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/error.h"

#define TEST(name) static void name(void **)

/* Fails the test, with the error's message, unless the call succeeded. */
void assert_succeeds(bool succeeded, const Error *error);

/* Fails the test unless the call failed with a message that contains `cause`. */
void assert_fails_with(bool succeeded, const Error *error, const char *cause);
