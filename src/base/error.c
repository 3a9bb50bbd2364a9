#include "base/error.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Messages quote files, and must not pass a file's escape codes on to a terminal. */
static void write_at(Error *error, size_t offset, const char *format, va_list arguments) {
  vsnprintf(error->message + offset, sizeof error->message - offset, format, arguments);
  for (char *at = error->message + offset; *at; at++)
    if (iscntrl((unsigned char)*at) && *at != '\n' && *at != '\t') *at = '?';
}

bool error_set(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_at(error, 0, format, arguments);
  va_end(arguments);
  return false;
}

bool error_context(Error *error, const char *format, ...) {
  Error cause = *error;
  va_list arguments;
  va_start(arguments, format);
  write_at(error, 0, format, arguments);
  va_end(arguments);
  return error_append(error, ": %s", cause.message);
}

bool error_append(Error *error, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  write_at(error, strlen(error->message), format, arguments);
  va_end(arguments);
  return false;
}
