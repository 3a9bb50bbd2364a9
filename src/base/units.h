/* Quantities as people type and read them. */
#pragma once

#include "base/common.h"
#include "base/error.h"

/* A whole number from `min` to `max`, such as 5000, 8m or 1.5k; k, m and g are powers of 1,000. */
bool parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count, Error *error);

/* A number from `min` to `max`, such as 0.25, 25% or 2k. */
bool parse_number(const char *text, double min, double max, double *number, Error *error);

/* Returned by value, for use inside a call: printf("%s", format_bytes(n).text). */
typedef struct {
  char text[32];
} Quantity;

Quantity format_bytes(double bytes);          /* 256 MB, in powers of 1,000 */
Quantity format_duration(double nanoseconds); /* 1.25 ms */
Quantity format_count(double count);          /* 8.00m */
