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

#define NOT_A_NUMBER UINT64_MAX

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

/* The value of 1 to 18 decimal digits, else NOT_A_NUMBER. */
static inline uint64_t span_number(Span span) {
  if (span.length == 0 || span.length > 18) return NOT_A_NUMBER;
  uint64_t number = 0;
  for (size_t i = 0; i < span.length; i++) {
    unsigned digit = (unsigned char)span.text[i] - '0';
    if (digit > 9) return NOT_A_NUMBER;
    number = number * 10 + digit;
  }
  return number;
}
