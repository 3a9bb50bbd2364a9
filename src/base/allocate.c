#include "base/allocate.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

static void *checked(void *memory, size_t count, size_t item_bytes, Error *error) {
  if (!memory)
    error_set(error, "out of memory: cannot allocate %s",
              format_bytes((double)count * (double)item_bytes).text);
  return memory;
}

void *allocate(size_t count, size_t item_bytes, Error *error) {
  return checked(calloc(MAX(count, 1), item_bytes), count, item_bytes, error);
}

void *allocate_aligned(size_t count, size_t item_bytes, Error *error) {
  size_t bytes = roundup(MAX(count, 1) * item_bytes, CACHE_LINE);
  void *memory = checked(aligned_alloc(CACHE_LINE, bytes), count, item_bytes, error);
  return memory ? memset(memory, 0, bytes) : nullptr;
}

bool array_reserve(void *array_address, size_t *capacity, size_t needed, size_t item_bytes,
                   Error *error) {
  if (needed <= *capacity) return true;
  size_t count = MAX(needed, 2 * *capacity);
  void *array;
  memcpy(&array, array_address, sizeof array);
  void *grown = checked(reallocarray(array, count, item_bytes), count, item_bytes, error);
  if (!grown) return false;
  memcpy(array_address, &grown, sizeof grown);
  *capacity = count;
  return true;
}

char *allocate_text(Error *error, const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length >= 0) return text;
  error_set(error, "out of memory");
  return nullptr;
}
