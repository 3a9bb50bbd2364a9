/* Text, a line at a time. A line ends with LF, CRLF or CR; the last one needs no ending. */
#pragma once

#include "graph/formats/input.h"
#include "graph/formats/span.h"

/* A line and its CRLF fit in the window. */
enum { MAX_LINE_BYTES = MIN(1000 * 1000, INPUT_WINDOW - 2) };

typedef struct {
  Input *input;
  uint64_t number; /* of the latest line, from 1 */
  bool failed;
} Lines;

/* The next line, without its ending, valid until the next call. False at the end of the file, and
 * on failure. */
bool lines_next(Lines *lines, Span *line);

/* Describes the cause, with the number of a line. Returns false. */
__attribute__((format(printf, 3, 4))) bool lines_fail_at(Lines *lines, uint64_t number,
                                                         const char *format, ...);

static inline bool is_blank(char character) { return character == ' ' || character == '\t'; }

Span trim_unicode(Span text);

/* Without the spaces, tabs, no-break spaces and byte-order marks at either end. */
static inline Span trim(Span text) {
  while (text.length && is_blank(text.text[0])) text = span_after(text, 1);
  while (text.length && is_blank(text.text[text.length - 1])) text.length--;
  bool ascii = !text.length || !((text.text[0] | text.text[text.length - 1]) & 0x80);
  return likely(ascii) ? text : trim_unicode(text);
}

/* Takes the next run of other characters than spaces and tabs; empty if there is none. */
static inline Span next_word(Span *rest) {
  while (rest->length && is_blank(rest->text[0])) *rest = span_after(*rest, 1);
  Span word = {rest->text, 0};
  while (word.length < rest->length && !is_blank(word.text[word.length])) word.length++;
  *rest = span_after(*rest, word.length);
  return word;
}
