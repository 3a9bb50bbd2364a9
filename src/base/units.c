#include "base/units.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In long double, which holds every 64-bit count exactly. */
static bool parse_scaled(const char *text, long double *number, Error *error) {
  static const char suffixes[] = "%kmg";
  static const long double scales[] = {0.01L, 1e3L, 1e6L, 1e9L};
  char *end;
  *number = strtold(text, &end);
  const char *suffix = *end ? strchr(suffixes, tolower((unsigned char)*end)) : nullptr;
  if (end == text || !isfinite(*number) || end[suffix != nullptr] != '\0')
    return error_set(error, "'%.200s' is not a number, such as 12, 0.5 or 8m", text);
  if (suffix) *number *= scales[suffix - suffixes];
  return true;
}

bool parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count, Error *error) {
  long double number;
  if (!parse_scaled(text, &number, error)) return false;
  long double whole = roundl(number);
  if (fabsl(number - whole) > 1e-6L || whole < min || whole > max)
    return error_set(error, "'%.200s' is not a whole number from %" PRIu64 " to %" PRIu64, text,
                     min, max);
  *count = (uint64_t)whole;
  return true;
}

bool parse_number(const char *text, double min, double max, double *number, Error *error) {
  long double parsed;
  if (!parse_scaled(text, &parsed, error)) return false;
  if ((double)parsed < min || (double)parsed > max)
    return error_set(error, "'%.200s' is not a number from %g to %g", text, min, max);
  *number = (double)parsed;
  return true;
}

/* Three significant digits, in the largest of the nullptr-terminated units that leaves one in
 * front.
 */
static Quantity format_scaled(double value, const char *const *units) {
  const char *const *unit = units;
  for (; fabs(value) >= 999.5 && unit[1]; unit++) value /= 1000;
  int decimals = fabs(value) >= 99.95 ? 0 : fabs(value) >= 9.995 ? 1 : 2;
  if (unit == units && value == rint(value)) decimals = 0;
  Quantity quantity;
  snprintf(quantity.text, sizeof quantity.text, "%.*f%s", decimals, value, *unit);
  return quantity;
}

Quantity format_bytes(double bytes) {
  return format_scaled(bytes, (const char *[]){" B", " kB", " MB", " GB", " TB", " PB", nullptr});
}

Quantity format_duration(double nanoseconds) {
  return format_scaled(nanoseconds, (const char *[]){" ns", " us", " ms", " s", nullptr});
}

Quantity format_count(double count) {
  return format_scaled(count, (const char *[]){"", "k", "m", "g", nullptr});
}
