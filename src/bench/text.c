#include "bench/text.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

bool text_open(Text *text, Error *error) {
  *text = (Text){};
  text->stream = open_memstream(&text->bytes, &text->length);
  return text->stream || error_set(error, "out of memory");
}

bool text_flush(Text *text, Error *error) {
  return (fflush(text->stream) == 0 && !ferror(text->stream)) || error_set(error, "out of memory");
}

char *text_close(Text *text, Error *error) {
  if (!text_flush(text, error)) {
    text_discard(text);
    return nullptr;
  }
  fclose(text->stream);
  text->stream = nullptr;
  return text->bytes;
}

void text_discard(Text *text) {
  if (text->stream) fclose(text->stream);
  free(text->bytes);
  *text = (Text){};
}

bool text_write(const Text *text, int descriptor) {
  for (size_t done = 0; done < text->length;) {
    ssize_t written = write(descriptor, text->bytes + done, text->length - done);
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) done += (size_t)written;
  }
  return true;
}
