/* Edge lists, as spreadsheets, scripts and people write them.
 *
 * A first row such as "parent,child" may be a heading or an edge. It is read as an edge, and judged
 * at the end, when it is known whether any other row mentions its names. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

#include "graph/formats/edge_dialect.h"
#include "graph/formats/edge_list_writer.h"
#include "graph/formats/edges.h"
#include "graph/formats/names.h"

/* Names wait in a batch while their entries in the table are fetched. */
enum { BATCH_NAMES = 128, BATCH_BYTES = 16 << 10 };

/* How many rows at the top may turn out to be a title or a header. */
enum { OPENING_ROWS = 16, SHOWN_BYTES = 256 };

typedef struct {
  uint64_t line;
  char source[SHOWN_BYTES], target[SHOWN_BYTES];
  bool numeric, has_weight, has_third_word;
} OpeningRow;

typedef struct {
  Dialect dialect;
  Rows rows;
  Error *error;
  Names names;
  Edges edges;

  struct {
    uint64_t key;
    Span text;
  } batch[BATCH_NAMES];
  char batch_text[BATCH_BYTES];
  size_t batched, batched_bytes;

  OpeningRow header, opening[OPENING_ROWS], titles[OPENING_ROWS];
  unsigned title_count;
  uint64_t rows_read;
  uint64_t last_worded_row;       /* counted from 1: the last with a name that is no number */
  uint64_t prose_line, pair_line; /* the last with three words between spaces, and with two */
  uint32_t dropped_names;         /* those of headings, which are the first in `names` */

  size_t root_capacity;
} EdgeList;

static bool recognise(const Input *input) {
  static const char *const endings[] = {".csv", ".tsv",   ".el",      ".wel",
                                        ".txt", ".edges", ".edgelist"};
  for (size_t i = 0; i < COUNT_OF(endings); i++)
    if (path_has_ending(input->path, endings[i])) return true;
  return false;
}

static bool flush_batch(EdgeList *list) {
  uint32_t objects[BATCH_NAMES];
  for (size_t i = 0; i < list->batched; i++) {
    objects[i] =
        names_add_keyed(&list->names, list->batch[i].key, list->batch[i].text, list->error);
    if (objects[i] == GRAPH_NULL) return false;
    if (i % 2 && !edges_add(&list->edges, (Edge){objects[i - 1], objects[i]}, list->error))
      return false;
  }
  list->batched = list->batched_bytes = 0;
  return true;
}

static inline bool add_keyed_edge(EdgeList *list, const Span names[2], const uint64_t keys[2]) {
  size_t bytes = names[0].length + names[1].length;
  if (list->batched_bytes + bytes > BATCH_BYTES && !flush_batch(list)) return false;
  list->rows_read++;
  for (unsigned i = 0; i < 2; i++) {
    number_map_prefetch(&list->names.map, keys[i]);
    Span *text = &list->batch[list->batched].text;
    list->batch[list->batched++].key = keys[i];
    if (list->names.forget_numbers && !(keys[i] & NAME_KEY_HASHED)) continue;
    *text = names[i];
    if (bytes > BATCH_BYTES) continue; /* too long to copy, so it is looked up at once */
    text->text = memcpy(list->batch_text + list->batched_bytes, text->text, text->length);
    list->batched_bytes += text->length;
  }
  return (list->batched < BATCH_NAMES && bytes <= BATCH_BYTES) || flush_batch(list);
}

static bool add_edge(EdgeList *list, Span source, Span target) {
  if (!field_is_numeric(source) || !field_is_numeric(target))
    list->last_worded_row = list->rows_read + 1;
  return add_keyed_edge(list, (Span[]){source, target},
                        (uint64_t[]){name_key(source), name_key(target)});
}

static bool read_numeric_rows(EdgeList *list) {
  Rows *rows = &list->rows;
  if (list->rows_read < OPENING_ROWS || list->dialect.source != 0 || list->dialect.target != 1 ||
      list->dialect.exported)
    return true;
  for (uint64_t numbers[2]; rows_next_numbers(rows, numbers);) {
    if (rows->fields == 2) list->pair_line = rows->line;
    if (!add_keyed_edge(list, rows->field, numbers)) return false;
  }
  return true;
}

static OpeningRow describe(const Rows *rows, Span source, Span target) {
  Span third = rows_field(rows, 2);
  OpeningRow row = {.line = rows->line,
                    .numeric = field_is_numeric(source) || field_is_numeric(target),
                    .has_weight = field_is_numeric(third),
                    .has_third_word = third.length && !field_is_numeric(third)};
  snprintf(row.source, sizeof row.source, "%.*s", (int)source.length, source.text);
  snprintf(row.target, sizeof row.target, "%.*s", (int)target.length, target.text);
  return row;
}

static bool fail_one_name(EdgeList *list, Span name) {
  return lines_fail_at(&list->rows.lines, list->rows.line,
                       "a row needs a source and a target in columns %u and %u, but has '%.*s'",
                       list->dialect.source + 1, list->dialect.target + 1, SPAN_SHOWN(name));
}

static bool read_exported_row(EdgeList *list, Span source, Span target, Graph *graph) {
  source = trim(span_after(source, span_starts_with(source, "'")));
  target = trim(span_after(target, span_starts_with(target, "'")));
  if (!source.length) return fail_one_name(list, target);
  if (target.length && !add_edge(list, source, target)) return false;
  bool is_root = span_is(rows_field(&list->rows, 2), "1");
  if (target.length && !is_root) return true;
  uint32_t object = flush_batch(list) ? names_add(&list->names, source, list->error) : GRAPH_NULL;
  if (object == GRAPH_NULL) return false;
  if (!is_root) return true;
  if (!reader_check_objects((uint64_t)graph->roots + 1, list->error) ||
      !reader_reserve(&graph->root, &list->root_capacity, (size_t)graph->roots + 1,
                      sizeof *graph->root, list->error))
    return false;
  graph->root[graph->roots++] = object;
  edges_show_root(graph, source);
  return true;
}

/* Whether the row is the header again, as in files that were joined. */
static bool repeats_header(const EdgeList *list, Span source, Span target) {
  return span_is(source, list->header.source) && span_is(target, list->header.target) &&
         (!list->dialect.exported || span_is(rows_field(&list->rows, 2), EXPORTED_ROOT_COLUMN));
}

static void note_title(EdgeList *list, Span source, Span target) {
  if (list->title_count < OPENING_ROWS)
    list->titles[list->title_count++] = describe(&list->rows, source, target);
}

static bool read_row(EdgeList *list, Graph *graph) {
  const Rows *rows = &list->rows;
  const Dialect *dialect = &list->dialect;
  Span source = rows_field(rows, dialect->source), target = rows_field(rows, dialect->target);
  if (unlikely(rows->line <= dialect->header_line)) {
    if (rows->line == dialect->header_line)
      list->header = describe(rows, source, target);
    else if (rows->fields == dialect->header_fields)
      note_title(list, source, target);
    return true;
  }
  if (dialect->header_line && repeats_header(list, source, target)) return true;
  if (dialect->exported) return read_exported_row(list, source, target, graph);
  if (unlikely(!source.length || !target.length)) {
    bool is_title = !list->rows_read && !dialect->header_line && rows->fields == 1;
    if (is_title) note_title(list, source, target);
    return is_title || fail_one_name(list, source.length ? source : target);
  }
  if (unlikely(list->rows_read < OPENING_ROWS))
    list->opening[list->rows_read] = describe(rows, source, target);
  if (!add_edge(list, source, target)) return false;
  if (rows->fields == 2) list->pair_line = rows->line;
  if (dialect->separator == ' ' && rows->fields > 2 && list->last_worded_row == list->rows_read &&
      (isalpha((unsigned char)rows->field[2].text[0]) || rows->field[2].text[0] & 0x80))
    list->prose_line = rows->line;
  return true;
}

static uint32_t find_object(const void *context, Span name) {
  const EdgeList *list = context;
  uint32_t number = names_find(&list->names, name);
  return number == GRAPH_NULL || number < list->dropped_names ? GRAPH_NULL
                                                              : number - list->dropped_names;
}

static bool is_object(const EdgeList *list, Span name) {
  return find_object(list, name) != GRAPH_NULL;
}

static bool is_header_word(const EdgeList *list, Span name) {
  return name.length && (span_is(name, list->header.source) || span_is(name, list->header.target));
}

static bool reads_like_data(const EdgeList *list, const OpeningRow *title) {
  Span source = span_of(title->source), target = span_of(title->target);
  if (is_header_word(list, source) || is_header_word(list, target)) return true;
  if (target.length)
    return (is_object(list, source) && is_object(list, target)) ||
           (field_is_numeric(source) && field_is_numeric(target));
  /* Among tabs, two words may be an edge that was typed with a space. */
  Span rest = source, first = next_word(&rest), second = next_word(&rest);
  return is_object(list, source) || (list->dialect.separator == '\t' && !rest.length &&
                                     (is_object(list, first) || is_object(list, second)));
}

/* What stands above the header or the first edge is a title, unless it reads like part of this
 * graph. */
static bool check_titles(EdgeList *list) {
  for (const OpeningRow *row = list->titles; row < list->titles + list->title_count; row++)
    if (reads_like_data(list, row))
      return lines_fail_at(&list->rows.lines, row->line,
                           "this may be a title or part of the graph. If it is a title, put # "
                           "before it; if not, start the file with a header such as from%cto",
                           list->dialect.separator);
  return true;
}

/* How many rows at the top have two names that no other row has. */
static unsigned count_isolated_rows(const Edges *edges) {
  unsigned rows = 0;
  while (rows + 1 < MIN(edges->count, OPENING_ROWS) && edges->items[rows].source == 2 * rows &&
         edges->items[rows].target == 2 * rows + 1)
    rows++;
  for (size_t i = rows; rows && i < edges->count; i++)
    rows = MIN(rows, MIN(edges->items[i].source, edges->items[i].target) / 2);
  return rows;
}

static bool is_heading(const EdgeList *list, unsigned index) {
  const OpeningRow *row = &list->opening[index];
  return !row->numeric &&
         (list->last_worded_row == index + 1 || (row->has_third_word && row[1].has_weight) ||
          dialect_may_be_header(span_of(row->source), span_of(row->target)));
}

/* "A,B" and "n1,n2" are names; "owner,pointee" could be anything. */
static bool is_wordy(const OpeningRow *row) {
  return strlen(row->source) + strlen(row->target) > 4 && !strpbrk(row->source, "0123456789") &&
         !strpbrk(row->target, "0123456789");
}

static bool drop_headings(EdgeList *list, const char *roots, Graph *graph) {
  Edges *edges = &list->edges;
  const OpeningRow *first = list->opening;
  unsigned isolated = count_isolated_rows(edges);
  unsigned headings = isolated;
  while (headings && !is_heading(list, headings - 1)) headings--;
  if (roots && strcmp(roots, first->source) == 0) return true; /* the user says that it is data */
  if (list->dialect.exported) return true;
  if (list->header.line) {
    if (headings || (list->last_worded_row == 1 && edges->count > 1 && !first->numeric))
      reader_notice(graph,
                    "line %" PRIu64 " was read as an edge; if it is a heading, put # before it",
                    first->line);
    return true;
  }
  if (!headings)
    return !isolated || !is_wordy(first) ||
           lines_fail_at(&list->rows.lines, first->line,
                         "'%s' and '%s' are in no other row, so this may be a title or a header. "
                         "If it is, put # before it; if it is an edge, put the header "
                         "source%ctarget above it",
                         first->source, first->target, list->dialect.separator);
  reader_notice(graph, "line %" PRIu64 " was read as a header", first[headings - 1].line);
  list->dropped_names = 2 * headings;
  edges->count -= headings;
  for (size_t i = 0; i < edges->count; i++)
    edges->items[i] = (Edge){edges->items[i + headings].source - list->dropped_names,
                             edges->items[i + headings].target - list->dropped_names};
  return true;
}

/* Between spaces, "New York Boston" cannot be told from an edge with a third column. */
static bool check_word_counts(EdgeList *list) {
  uint64_t first_line = list->opening[list->dropped_names / 2].line;
  return !list->prose_line || !list->pair_line ||
         MIN(list->prose_line, list->pair_line) < first_line ||
         lines_fail_at(&list->rows.lines, list->prose_line,
                       "this row has more words than line %" PRIu64
                       "; quote a name that has spaces in it, or put # before a title",
                       list->pair_line);
}

static bool set_roots(const EdgeList *list, const char *roots, Graph *graph) {
  if (list->dialect.exported && !roots) {
    if (!graph->roots) edges_show_root(graph, span_of("(none)"));
    if (!graph->root) graph->root = reader_allocate(1, sizeof *graph->root, list->error);
    return graph->root && reader_drop_repeated_roots(graph, list->error);
  }
  free(graph->root);
  graph->root = nullptr;
  graph->roots = 0;
  graph->origin.root_names[0] = '\0';
  if (roots) return edges_name_roots(roots, find_object, list, graph, list->error);
  edges_show_root(graph, span_of(list->opening[list->dropped_names / 2].source));
  graph->roots = 1; /* the first row's source, which is object 0 */
  graph->root = reader_allocate(1, sizeof *graph->root, list->error);
  return graph->root != nullptr;
}

static bool read_graph(EdgeList *list, const ReadOptions *options, Graph *graph) {
  Lines *lines = &list->rows.lines;
  while (rows_next(&list->rows))
    if (!read_row(list, graph) || !read_numeric_rows(list)) return false;
  if (lines->failed || !flush_batch(list) || !check_titles(list)) return false;
  if (!list->names.map.count)
    return lines_fail_at(lines, MAX(lines->number, 1),
                         "the file has no edges: rows with a source and a target, separated by a "
                         "comma, semicolon, tab or space");
  if (!drop_headings(list, options->roots, graph) || !check_word_counts(list) ||
      !edges_build(&list->edges, list->names.map.count - list->dropped_names, options->keep_labels,
                   graph, list->error) ||
      !set_roots(list, options->roots, graph))
    return false;
  if (!options->keep_labels) return true;
  for (uint32_t object = 0; object < graph->objects; object++)
    graph->origin.label[object] = object + list->dropped_names;
  names_give(&list->names, &graph->origin);
  return true;
}

static bool read_list(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  Lines lines = {input};
  EdgeList list = {.error = error, .names.forget_numbers = !options->keep_labels};
  if (!dialect_survey(&lines, &list.dialect)) return false;
  rows_start(&list.rows, lines, list.dialect.separator);
  bool succeeded = read_graph(&list, options, graph);
  rows_free(&list.rows);
  names_free(&list.names);
  free(list.edges.items);
  return succeeded;
}

const Format edge_list_format = {
    {"edge-list", "a row for each reference (.csv, .tsv, .el, .wel or .txt); written as .csv"},
    .recognise = recognise,
    .read = read_list,
    .takes_roots = true,
    .ending = ".csv",
    .write = edge_list_write,
};
