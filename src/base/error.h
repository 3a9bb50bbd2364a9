/* Errors travel up as values: a function that can fail takes an Error, and returns false or nullptr
 * after describing the cause in it. */
#pragma once

typedef struct {
  char message[1024];
} Error;

/* Describes the cause. Returns false, so that a caller can `return error_set(...)`. */
__attribute__((format(printf, 2, 3))) bool error_set(Error *error, const char *format, ...);

/* Puts where it happened in front of the cause: "context: cause". Returns false. */
__attribute__((format(printf, 2, 3))) bool error_context(Error *error, const char *format, ...);

/* Adds to the end of the message. Returns false. */
__attribute__((format(printf, 2, 3))) bool error_append(Error *error, const char *format, ...);
