#include "graph/formats/input.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "base/poison.h"

bool input_open(Input *input, const char *path, Error *error) {
  *input = (Input){.path = path, .error = error};
  size_t capacity = 0;
  if (!array_reserve(&input->window, &capacity, INPUT_WINDOW, 1, error)) return false;
  input->next = input->end = input->window;
  input->file = gzopen(path, "rbe");
  return input->file || error_set(error, "%s", strerror(errno));
}

void input_close(Input *input) {
  if (input->file) gzclose(input->file);
  free(input->window);
}

bool input_rewind(Input *input) {
  if (gzrewind(input->file) != 0)
    return error_set(input->error,
                     "this input is read more than once, so it must be a file, not a pipe");
  input->next = input->end = input->window;
  input->end_offset = 0;
  input->exhausted = false;
  return true;
}

static bool check_stream(const Input *input) {
  int status;
  gzerror(input->file, &status);
  if (status == Z_OK) return true;
  if (status == Z_ERRNO) return error_set(input->error, "%s", strerror(errno));
  return input_fail_at(input, input->end_offset, "the gzip data is %s",
                       status == Z_BUF_ERROR ? "truncated" : "damaged");
}

bool input_fill(Input *input, size_t bytes) {
  size_t kept = input_available(input);
  if (kept >= bytes || input->exhausted) return true;
  memmove(input->window, input->next, kept);
  size_t wanted = MIN(MAX(bytes - kept, INPUT_STEP), INPUT_WINDOW - kept);
  ASAN_UNPOISON_MEMORY_REGION(input->window + kept, wanted);
  size_t got = gzfread(input->window + kept, 1, wanted, input->file);
  input->next = input->window;
  input->end = input->window + kept + got;
  /* Lets AddressSanitizer see a reader stray into the part of the window that holds no data. */
  ASAN_POISON_MEMORY_REGION(input->end, wanted - got);
  input->end_offset += got;
  input->exhausted = got < wanted;
  return check_stream(input);
}

bool input_locate(const Input *input, uint64_t offset) {
  return error_context(input->error, "byte offset %" PRIu64, offset);
}

bool input_fail_at(const Input *input, uint64_t offset, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(input->error->message, sizeof input->error->message, format, arguments);
  va_end(arguments);
  return input_locate(input, offset);
}

bool input_require(Input *input, size_t bytes, const char *what) {
  if (!input_fill(input, bytes)) return false;
  return input_available(input) >= bytes ||
         input_fail_at(input, input->end_offset, "the file is truncated: it ends inside %s", what);
}

bool input_skip(Input *input, uint64_t bytes, const char *what) {
  while (bytes > input_available(input)) {
    bytes -= input_available(input);
    input->next = input->end;
    if (!input_require(input, 1, what)) return false;
  }
  input->next += bytes;
  return true;
}

bool input_starts_with(const Input *input, const char *text) {
  return input_available(input) >= strlen(text) && memcmp(input->next, text, strlen(text)) == 0;
}

void input_skip_byte_order_mark(Input *input) {
  if (input_starts_with(input, "\xEF\xBB\xBF")) input->next += 3;
}
