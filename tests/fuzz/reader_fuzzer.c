/* A libFuzzer target for each reader. Built as fuzz-NAME, it fuzzes the format of that name. */
#include <errno.h>

#include "exercise.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

static Scratch scratch;

static void clean_up(void) { scratch_close(&scratch); }

/* Keeps each target's time for its own reader. */
static bool is_for(const Format *format, const char *bytes, size_t count) {
  const Input opening = {.path = scratch.path, .next = bytes, .end = bytes + count};
  const Choice *const *row = formats.rows;
  while (*row != &format->choice && !((const Format *)*row)->recognise(&opening)) row++;
  return *row == &format->choice && format->recognise(&opening);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
  static const Format *format;
  if (!format) {
    Error error;
    format = choice_find(&formats, program_invocation_short_name + strlen("fuzz-"), &error);
    if (!format || !scratch_open(&scratch, ".csv") || atexit(clean_up) != 0) abort();
  }
  if (!is_for(format, (const char *)bytes, count)) return -1;
  bool accepted;
  const char *fault =
      scratch_fill(&scratch, bytes, count) ? exercise(&scratch, &accepted) : strerror(errno);
  if (!fault) return 0;
  fprintf(stderr, "%s\n", fault);
  abort();
}
