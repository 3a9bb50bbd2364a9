#include "graph/formats/edge_dialect.h"

#include <ctype.h>

enum { SURVEYED_ROWS = 64, WORD_BYTES = 32 };

/* In order of preference; the space comes last, as names may have spaces in them. */
static const char separators[] = "\t;,| ";
enum { SEPARATORS = sizeof separators - 1, SPACE = SEPARATORS - 1 };

typedef struct {
  char text[WORD_BYTES];
} Word;

static void drop(Word *word, const char *affix) {
  char *at = strstr(word->text, affix);
  if (at && strlen(word->text) > strlen(affix))
    memmove(at, at + strlen(affix), strlen(at + strlen(affix)) + 1);
}

/* A heading's gist: "FromNodeId" and "from_id" both give "from". */
static Word gist(Span heading) {
  static const char *const affixes[] = {"node", "vertex", "object", "name", "index", "id"};
  Word word = {};
  for (size_t i = 0, length = 0; i < heading.length && heading.length < WORD_BYTES; i++)
    if (!strchr(" _-.:", heading.text[i]))
      word.text[length++] = (char)tolower((unsigned char)heading.text[i]);
  for (size_t i = 0; i < COUNT_OF(affixes); i++) drop(&word, affixes[i]);
  return word;
}

static bool is_among(Word word, const char *const *words) {
  while (*words && strcmp(*words, word.text) != 0) words++;
  return *words != nullptr;
}

static unsigned find_column(const Rows *rows, const char *const *words) {
  unsigned column = 0;
  while (column < rows->fields && !is_among(gist(rows->field[column]), words)) column++;
  return column;
}

bool dialect_is_header(const Rows *rows, unsigned *source, unsigned *target) {
  static const char *const sources[] = {"source", "src", "from", nullptr};
  static const char *const targets[] = {"target",      "tgt", "dst",  "dest",
                                        "destination", "to",  nullptr};
  *source = find_column(rows, sources);
  *target = find_column(rows, targets);
  if (*source == rows->fields || *target == rows->fields) return false;
  /* Between spaces, "Edges from objects to fields" is a title. */
  return rows->separator != ' ' || *source + *target == 1;
}

bool dialect_may_be_header(Span source, Span target) {
  static const char *const pairs[][2] = {
      {"parent", "child"},    {"object", "reference"}, {"object", "references"},
      {"object", "target"},   {"object", "ref"},       {"referrer", "referent"},
      {"owner", "target"},    {"caller", "callee"},    {"origin", "destination"},
      {"origin", "target"},   {"start", "end"},        {"tail", "head"},
      {"node", "neighbor"},   {"node", "neighbour"},   {"von", "nach"},
      {"quelle", "ziel"},     {"origen", "destino"},   {"source", "cible"},
      {"column1", "column2"}, {"col1", "col2"},
  };
  Word first = gist(source), second = gist(target);
  for (size_t i = 0; i < COUNT_OF(pairs); i++)
    if (strcmp(first.text, pairs[i][0]) == 0 && strcmp(second.text, pairs[i][1]) == 0) return true;
  return false;
}

bool field_is_numeric(Span field) {
  if (span_starts_with(field, "0x")) return true;
  bool has_digit = false;
  for (size_t i = 0; i < field.length; i++) {
    if (isdigit((unsigned char)field.text[i]))
      has_digit = true;
    else if (!strchr(has_digit ? "+-.,eE" : "+-.", field.text[i]))
      return false;
  }
  return has_digit;
}

/* What comes of reading the first rows with one separator. */
typedef struct {
  Dialect dialect;
  unsigned rows, split; /* all of them, and those with two fields or more */
  unsigned clean;       /* of those, the ones whose names hold no other separator, spaces aside */
  unsigned numeric;     /* and of those, the ones with numbers for names or for a weight */
  bool spaced;          /* some name has a space in it */
  bool broken;          /* a row that does not split follows one that does */
} Trial;

static bool holds_separator(Span name) {
  for (unsigned i = 0; i < SPACE; i++)
    if (memchr(name.text, separators[i], name.length)) return true;
  return false;
}

static bool is_whole(Span field) { return span_number(field) != NOT_A_NUMBER; }

static void judge_row(const Rows *rows, Trial *trial) {
  unsigned source, target;
  if (dialect_is_header(rows, &source, &target) && !trial->dialect.header_line)
    trial->dialect =
        (Dialect){rows->separator, source,
                  target,          rows->line,
                  rows->fields,    .exported = span_is(rows_field(rows, 2), EXPORTED_ROOT_COLUMN)};
  trial->broken |= trial->split && rows->fields < 2;
  if (rows->fields < 2) return;
  trial->split++;
  for (unsigned i = 0; i < 2; i++)
    trial->spaced |= memchr(rows->field[i].text, ' ', rows->field[i].length) != nullptr;
  if (holds_separator(rows->field[0]) || holds_separator(rows->field[1])) return;
  trial->clean++;
  trial->numeric += (is_whole(rows->field[0]) && is_whole(rows->field[1])) ||
                    field_is_numeric(rows_field(rows, 2));
}

/* Reads a copy of the window, so that nothing is consumed. Faults are left to the real reading. */
static Trial try_separator(const Lines *lines, char separator) {
  Error ignored;
  Input window = *lines->input;
  window.exhausted = true;
  window.error = &ignored;
  Trial trial = {.dialect = {separator, .target = 1}};
  Rows rows;
  rows_start(&rows, (Lines){&window, lines->number}, separator);
  for (; trial.rows < SURVEYED_ROWS && rows_next(&rows); trial.rows++) judge_row(&rows, &trial);
  rows_free(&rows);
  return trial;
}

static bool choose_separator(Lines *lines, Dialect *dialect) {
  Trial trials[SEPARATORS];
  const Trial *best = trials, *rival = nullptr, *space = &trials[SPACE];
  for (unsigned i = 0; i < SEPARATORS; i++) trials[i] = try_separator(lines, separators[i]);
  for (const Trial *trial = trials; trial < space; trial++) {
    if (trial->dialect.header_line && trial->split * 2 >= trial->rows) {
      *dialect = trial->dialect;
      return true;
    }
    if (trial->split > best->split || (trial->split == best->split && trial->clean > best->clean)) {
      best = trial;
      rival = nullptr;
    } else if (trial != best && trial->split == best->split && trial->clean == best->clean) {
      rival = trial;
    }
  }
  bool rare = best->split * 2 < best->rows || !best->split;
  bool tabs = best == trials;
  bool decimal_commas = !tabs && space->numeric && space->numeric >= best->split;
  bool mixed_blanks = tabs && !best->spaced && space->split > best->split &&
                      (best->broken || space->numeric > best->numeric);
  if ((rare && space->clean > best->split) || decimal_commas || mixed_blanks) {
    best = space;
  } else if (rival && best->split && !tabs) {
    return lines_fail_at(lines, lines->number + 1,
                         "both '%c' and '%c' could be the separator; add a header such as "
                         "source%ctarget",
                         best->dialect.separator, rival->dialect.separator,
                         best->dialect.separator);
  }
  *dialect = best->dialect;
  return true;
}

bool dialect_survey(Lines *lines, Dialect *dialect) {
  Input *input = lines->input;
  char declared = 0; /* by a line such as "sep=;", which is for Excel */
  for (Span line; lines_next(lines, &line);) {
    Span text = trim(line);
    if (span_starts_with(text, "sep=") && text.length <= 5 && !span_ends_with(line, "=")) {
      declared = text.length == 5 ? text.text[4] : line.text[line.length - 1];
    } else if (!line_is_idle(line)) {
      input->next = line.text;
      lines->number--;
      break;
    }
  }
  if (lines->failed || !input_fill(input, INPUT_WINDOW)) return false;
  if (!declared || !strchr(separators, declared)) return choose_separator(lines, dialect);
  *dialect = try_separator(lines, declared).dialect;
  return true;
}
