#include "bench/analysis/flags.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

static bool has_word(const char *words, const char *word, size_t length) {
  while (words && *words) {
    size_t span = strcspn(words, " ");
    if (span == length && strncasecmp(words, word, length) == 0) return true;
    words += span + strspn(words + span, " ");
  }
  return false;
}

bool flags_have(const char *flags, const char *word) { return has_word(flags, word, strlen(word)); }

bool flags_add(char **flags, const char *words, Error *error) {
  for (size_t length; words && *(words += strspn(words, " ")); words += length) {
    length = strcspn(words, " ");
    if (has_word(*flags, words, length)) continue;
    char *more = allocate_text(error, "%s%s%.*s", *flags ? *flags : "", *flags ? " " : "",
                               (int)length, words);
    if (!more) return false;
    free(*flags);
    *flags = more;
  }
  return true;
}
