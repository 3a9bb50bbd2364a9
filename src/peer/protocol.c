#include "peer/protocol.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "base/units.h"

enum { MAX_ROW_BYTES = 4096 };

static const char BLANKS[] = " \t";
/* Eleven days in nanoseconds. More is a negative difference that wrapped round, or a date. */
constexpr uint64_t MAX_NUMBER = 1'000'000'000'000'000;

static bool read_number(char **rest, uint64_t min, uint64_t max, uint64_t *number, Error *error) {
  const char *word = strtok_r(nullptr, BLANKS, rest);
  if (!word) return error_set(error, "a number is missing");
  if (word[strspn(word, "0123456789")]) return error_set(error, "numbers must be plain digits");
  return parse_count(word, min, max, number, error);
}

static bool read_cycle(PeerReport *report, char **rest, unsigned cycles, Error *error) {
  if (report->cycle_count == cycles) return error_set(error, "only %u were asked for", cycles);
  if (!array_reserve(&report->cycles, &report->cycle_capacity, report->cycle_count + 1,
                     sizeof *report->cycles, error))
    return false;
  PeerCycle *cycle = &report->cycles[report->cycle_count++];
  return read_number(rest, 0, MAX_NUMBER, &cycle->mark_ns, error) &&
         read_number(rest, 1, MAX_THREADS, &cycle->threads, error);
}

static bool read_empty(PeerReport *report, char **rest, Error *error) {
  if (report->empty_count == MAX_EMPTY_CYCLES)
    return error_set(error, "more than %d such rows", MAX_EMPTY_CYCLES);
  return read_number(rest, 0, MAX_NUMBER, &report->empty_ns[report->empty_count++], error);
}

static bool read_live(PeerReport *report, char **rest, Error *error) {
  if (report->live_objects != UNMEASURED) return error_set(error, "a second such row");
  return read_number(rest, 0, MAX_NUMBER, &report->live_objects, error);
}

static bool read_fact(PeerReport *report, char **rest, Error *error) {
  if (report->fact_count == MAX_PEER_FACTS)
    return error_set(error, "more than %d such rows", MAX_PEER_FACTS);
  const char *key = strtok_r(nullptr, BLANKS, rest), *value = strtok_r(nullptr, "", rest);
  if (!value) return error_set(error, "a fact needs a key and a value");
  FactSample *fact = &report->facts[report->fact_count++];
  snprintf(fact->key, sizeof fact->key, "%s", key);
  snprintf(fact->value, sizeof fact->value, "%s", value + strspn(value, BLANKS));
  return true;
}

static bool read_row(PeerReport *report, const char *row, unsigned cycles, Error *error) {
  char words[MAX_ROW_BYTES], *rest;
  snprintf(words, sizeof words, "%s", row);
  const char *kind = strtok_r(words, BLANKS, &rest);
  if (!kind) return true;
  bool read = strcasecmp(kind, "cycle") == 0   ? read_cycle(report, &rest, cycles, error)
              : strcasecmp(kind, "empty") == 0 ? read_empty(report, &rest, error)
              : strcasecmp(kind, "live") == 0  ? read_live(report, &rest, error)
              : strcasecmp(kind, "fact") == 0
                  ? read_fact(report, &rest, error)
                  : error_set(error, "a row starts with cycle, empty, live or fact");
  return read && (!strtok_r(nullptr, BLANKS, &rest) || error_set(error, "too many words"));
}

bool peer_report_read(PeerReport *report, FILE *output, unsigned cycles, Error *error) {
  *report = (PeerReport){.live_objects = UNMEASURED};
  char row[MAX_ROW_BYTES];
  for (size_t line = 1; fgets(row, sizeof row, output); line++) {
    if (!strchr(row, '\n') && !feof(output))
      return error_set(error, "output line %zu is not text of under %d bytes", line, MAX_ROW_BYTES);
    for (char *letter = row; *letter; letter++)
      if (iscntrl((unsigned char)*letter)) *letter = ' ';
    for (size_t length = strlen(row); length && row[length - 1] == ' ';) row[--length] = '\0';
    if (!read_row(report, row, cycles, error))
      return error_context(error, "output line %zu, '%.80s'", line, row);
  }
  return true;
}

bool peer_report_is_whole(const PeerReport *report, unsigned cycles, Error *error) {
  if (report->cycle_count < cycles)
    return error_set(error, "it printed %zu of %u cycle rows", report->cycle_count, cycles);
  return report->live_objects != UNMEASURED || error_set(error, "it printed no live row");
}

static int compare_times(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

uint64_t peer_report_empty_ns(PeerReport *report) {
  size_t count = report->empty_count;
  if (count == 0) return 0;
  qsort(report->empty_ns, count, sizeof *report->empty_ns, compare_times);
  return (report->empty_ns[(count - 1) / 2] + report->empty_ns[count / 2]) / 2;
}
