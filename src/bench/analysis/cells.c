#include "bench/analysis/cells.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/units.h"

void key_choice_add(KeyChoice *choice, const CaseData *data) {
  choice->varying |= data->swept_keys;
  for (Key key = KEY_MARKER; key < KEY_COUNT; key++) {
    if (!*data->keys[key] && key != KEY_PARAMETERS) continue;
    if (!choice->values[key]) choice->values[key] = data->keys[key];
    if (strcmp(choice->values[key], data->keys[key]) != 0) choice->varying |= 1 << key;
  }
}

void cells_of_case(Document *document, const KeyChoice *choice, const CaseData *data) {
  document_row(document);
  for (Key key = 0; key < KEY_COUNT; key++) {
    if (key != KEY_WORKLOAD && !(choice->varying >> key & 1)) continue;
    const char *value = data->keys[key];
    if (key == KEY_OBJECTS || key == KEY_THREADS)
      document_number(document, key_names[key], "%s", value);
    else
      document_text(document, key_names[key], "%s", value);
  }
}

void note_shared_keys(Document *document, const KeyChoice *choice) {
  char text[1024] = "";
  size_t used = 0;
  for (Key key = KEY_MARKER; key < KEY_COUNT && used < sizeof text; key++)
    if (choice->values[key] && *choice->values[key] && !(choice->varying >> key & 1))
      used +=
          snprintf(text + used, sizeof text - used, " %s=%s", key_names[key], choice->values[key]);
  if (used) document_note(document, "With%s", text);
}

Cell cell_number(double number, int decimals, const char *unit) {
  Cell cell = {""};
  if (isfinite(number)) snprintf(cell.text, sizeof cell.text, "%.*f%s", decimals, number, unit);
  return cell;
}

Cell cell_duration(double nanoseconds) {
  Cell cell = {""};
  if (isfinite(nanoseconds))
    snprintf(cell.text, sizeof cell.text, "%s", format_duration(nanoseconds).text);
  return cell;
}

Cell cell_time(Estimate nanoseconds) {
  Cell cell = cell_duration(nanoseconds.value);
  /* The interval's upper side, which is the longer. */
  double percent = 100 * (nanoseconds.high / nanoseconds.value - 1);
  size_t used = strlen(cell.text);
  if (percent >= 999.5)
    snprintf(cell.text + used, sizeof cell.text - used, " >999%%");
  else if (!isnan(percent))
    snprintf(cell.text + used, sizeof cell.text - used, " ±%.*f%%", percent < 9.95, percent);
  return cell;
}

static Cell ratio_digits(double ratio) {
  if (ratio < 0.001) return (Cell){"<0.001"};
  if (ratio > 9999) return (Cell){">9999"};
  return cell_number(ratio, ratio < 0.1 ? 3 : ratio < 10 ? 2 : ratio < 100, "");
}

Cell cell_ratio(Estimate ratio) {
  if (isnan(ratio.value)) return (Cell){""};
  if (isnan(ratio.low) || (ratio.low == 1 && ratio.high == 1)) return ratio_digits(ratio.value);
  Cell cell;
  snprintf(
      cell.text, sizeof cell.text,
      ratio.low < 0.001 || ratio.high > 9999 ? "%.16s (%.16s to %.16s)" : "%.16s (%.16s-%.16s)",
      ratio_digits(ratio.value).text, ratio_digits(ratio.low).text, ratio_digits(ratio.high).text);
  return cell;
}

Cell cell_signed_percent(Estimate percent) {
  Cell cell = {""};
  if (isfinite(percent.value))
    snprintf(cell.text, sizeof cell.text,
             isnan(percent.low) ? "%+.1f%%" : "%+.1f%% (%+.1f to %+.1f)", percent.value,
             percent.low, percent.high);
  return cell;
}
