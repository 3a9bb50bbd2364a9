#include "graph/formats/lines.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

bool lines_fail_at(Lines *lines, uint64_t number, const char *format, ...) {
  Error *error = lines->input->error;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  lines->failed = true;
  return error_context(error, "line %" PRIu64, number);
}

static const char *find_ending(const char *at, const char *end) {
  while (at < end && (likely((unsigned char)*at > '\r') || (*at != '\n' && *at != '\r' && *at)))
    at++;
  return at;
}

bool lines_next(Lines *lines, Span *line) {
  Input *input = lines->input;
  size_t length = 0;
  for (;;) {
    length = find_ending(input->next + length, input->end) - input->next;
    if (unlikely(length > MAX_LINE_BYTES))
      return lines_fail_at(lines, lines->number + 1, "longer than the limit of 1 MB");
    if (likely(length + 2 <= input_available(input)) || input->exhausted) break;
    lines->failed = !input_fill(input, length + 2);
    if (lines->failed) return false;
  }
  if (!input_available(input)) return false;
  lines->number++;
  *line = (Span){input->next, length};
  input->next += length;
  if (!input_available(input)) return true;
  char ending = *input->next++;
  if (ending == '\r' && input_available(input) && *input->next == '\n') input->next++;
  return ending || lines_fail_at(lines, lines->number,
                                 "a zero byte: this is binary data or UTF-16, not UTF-8 text");
}

Span trim_unicode(Span text) {
  static const char *const invisible[] = {" ", "\t", "\xC2\xA0", "\xEF\xBB\xBF"};
  for (size_t before = SIZE_MAX; text.length < before;) {
    before = text.length;
    for (size_t i = 0; i < COUNT_OF(invisible); i++) {
      if (span_starts_with(text, invisible[i])) text = span_after(text, strlen(invisible[i]));
      if (span_ends_with(text, invisible[i])) text.length -= strlen(invisible[i]);
    }
  }
  return text;
}
