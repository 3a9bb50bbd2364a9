/* A file's bytes through one sliding window, gunzipped if need be. Offsets count the bytes after
 * decompression. Readers parse in place, between `next` and `end`. */
#pragma once

#include <zlib.h>

#include "base/common.h"
#include "base/error.h"

/* The window is the most that a reader can see at once. A step is small enough that what the kernel
 * has just copied is still in the cache when it is parsed. For fuzzing both shrink, so that short
 * inputs move the window. */
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
enum { INPUT_WINDOW = 20 << 10, INPUT_STEP = 61 };
#else
enum { INPUT_WINDOW = 1 << 20, INPUT_STEP = 128 << 10 };
#endif

typedef struct {
  const char *path;
  gzFile file;
  char *window;
  const char *next, *end;
  uint64_t end_offset;
  bool exhausted; /* `end` is the end of the file */
  Error *error;
} Input;

bool input_open(Input *input, const char *path, Error *error);
void input_close(Input *input);
bool input_rewind(Input *input);

/* Reads on until `bytes` (at most INPUT_WINDOW) are available or the file ends. May move the
 * window. Fails only if the file cannot be read. */
bool input_fill(Input *input, size_t bytes);

static inline size_t input_available(const Input *input) { return input->end - input->next; }

static inline uint64_t input_offset(const Input *input) {
  return input->end_offset - input_available(input);
}

/* Puts the offset in front of the error's cause. Returns false. */
bool input_locate(const Input *input, uint64_t offset);

/* Describes the cause, with its offset. Returns false. */
__attribute__((format(printf, 3, 4))) bool input_fail_at(const Input *input, uint64_t offset,
                                                         const char *format, ...);

/* As input_fill, but the end of the file is an error: it is cut short inside `what`. */
bool input_require(Input *input, size_t bytes, const char *what);

/* Steps over `bytes` (at most INPUT_WINDOW) and returns them, valid until the next call. */
static inline const char *input_take(Input *input, size_t bytes, const char *what) {
  if (unlikely(input_available(input) < bytes) && !input_require(input, bytes, what))
    return nullptr;
  input->next += bytes;
  return input->next - bytes;
}

bool input_skip(Input *input, uint64_t bytes, const char *what);

/* Whether the available bytes begin with this text. */
bool input_starts_with(const Input *input, const char *text);

/* Steps over a UTF-8 byte-order mark, if one is next. */
void input_skip_byte_order_mark(Input *input);
