/* A piece of text that lies in someone else's memory. */
#pragma once

#include <string.h>

#include "base/common.h"

typedef struct {
  const char *text;
  size_t length;
} Span;

/* For "%.*s" in a message: enough of the text to recognise it. */
#define SPAN_SHOWN(span) (int)MIN((span).length, 60), (span).text

constexpr uint64_t NOT_A_NUMBER = UINT64_MAX;

/* So that every number leaves the top bit free. */
enum { SPAN_MAX_DIGITS = 18 };

static inline Span span_of(const char *text) { return (Span){text, strlen(text)}; }

static inline Span span_after(Span span, size_t skipped) {
  return (Span){span.text + skipped, span.length - skipped};
}

static inline bool span_starts_with(Span span, const char *text) {
  return span.length >= strlen(text) && memcmp(span.text, text, strlen(text)) == 0;
}

static inline bool span_ends_with(Span span, const char *text) {
  return span.length >= strlen(text) &&
         span_starts_with(span_after(span, span.length - strlen(text)), text);
}

static inline bool span_is(Span span, const char *text) {
  return span.length == strlen(text) && span_starts_with(span, text);
}

/* Reads a number with no zero in front, looking at no more than SPAN_MAX_DIGITS + 1 bytes. Returns
 * where it ends, which is `at` if there is none; the caller checks that no digit follows. */
static inline const char *span_scan_number(const char *at, uint64_t *number) {
  const char *last = at + (*at == '0' ? 1 : SPAN_MAX_DIGITS);
  uint64_t value = 0;
  for (unsigned digit; (digit = (unsigned char)*at - '0') <= 9 && at < last; at++)
    value = value * 10 + digit;
  *number = value;
  return at;
}

/* The value of 1 to 18 decimal digits, else NOT_A_NUMBER. */
static inline uint64_t span_number(Span span) {
  if (span.length == 0 || span.length > SPAN_MAX_DIGITS) return NOT_A_NUMBER;
  uint64_t number = 0;
  for (size_t i = 0; i < span.length; i++) {
    unsigned digit = (unsigned char)span.text[i] - '0';
    if (digit > 9) return NOT_A_NUMBER;
    number = number * 10 + digit;
  }
  return number;
}
