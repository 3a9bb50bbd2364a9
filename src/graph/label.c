#include "graph/label.h"

#include <inttypes.h>
#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { LABEL_BYTES = 120 };

Printable printable_text(const char *text, size_t most_bytes) {
  Printable shown = {""};
  most_bytes = MIN(most_bytes, sizeof shown.text - sizeof "...");
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr), before = uselocale(utf8);
  for (size_t used = 0; *text;) {
    wchar_t character;
    size_t bytes = mbrtowc(&character, text, strnlen(text, MB_LEN_MAX), &(mbstate_t){});
    bool decoded = bytes <= MB_LEN_MAX, prints = decoded && iswprint(character);
    size_t shown_bytes = prints ? bytes : 1;
    if (used + shown_bytes > most_bytes) {
      memcpy(&shown.text[used], "...", sizeof "...");
      break;
    }
    memcpy(&shown.text[used], prints ? text : "?", shown_bytes);
    used += shown_bytes;
    text += decoded ? bytes : 1;
  }
  uselocale(before);
  if (utf8) freelocale(utf8);
  return shown;
}

Printable graph_printable_label(const Graph *graph, uint32_t object) {
  const GraphOrigin *origin = &graph->origin;
  if (origin->label)
    return printable_text(origin->text + origin->offset[origin->label[object]], LABEL_BYTES);
  Printable shown;
  snprintf(shown.text, sizeof shown.text, "#%" PRIu32, object);
  return shown;
}
