/* Text that is printed into memory. A Text must stay where it is while it is open. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
  FILE *stream;
  char *bytes; /* these two are valid after text_flush or text_close */
  size_t length;
} Text;

bool text_open(Text *text, Error *error);
bool text_flush(Text *text, Error *error);

/* Returns the bytes, which the caller frees. */
char *text_close(Text *text, Error *error);

/* Closes and frees. Does nothing to a Text of zeros. */
void text_discard(Text *text);

/* Writes all of a flushed text. On failure, errno says why. */
bool text_write(const Text *text, int descriptor);
