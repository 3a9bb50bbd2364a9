/* Matrix Market's coordinate format, as an adjacency matrix: entry (i, j) is an edge i to j. */
#include <inttypes.h>
#include <stdlib.h>
#include <strings.h>

#include "graph/formats/edges.h"
#include "graph/formats/lines.h"
#include "graph/formats/names.h"

/* Only the size line vouches for a vertex without entries, so their number has a limit. */
enum { FREE_VERTICES = 10 * 1000 * 1000, VERTICES_PER_ENTRY = 100 };

static const char banner[] = "%%MatrixMarket";

typedef struct {
  Lines lines;
  bool mirrored;
  unsigned values; /* after each entry's row and column */
  uint64_t vertices, entries, size_line;
  Edges edges;
} Matrix;

static bool is_word(Span word, const char *text) {
  return word.length == strlen(text) && strncasecmp(word.text, text, word.length) == 0;
}

/* Some programs write a single percent sign. */
static bool is_banner(Span word) { return is_word(word, banner) || is_word(word, banner + 1); }

static bool recognise(const Input *input) {
  Span opening = trim((Span){input->next, input_available(input)});
  while (span_starts_with(opening, "\n") || span_starts_with(opening, "\r"))
    opening = trim(span_after(opening, 1));
  return is_banner(next_word(&opening)) || path_has_ending(input->path, ".mtx");
}

/* The next line that is not empty, and not a comment unless those are wanted. */
static bool next_line(Matrix *matrix, bool with_comments, Span *line) {
  while (lines_next(&matrix->lines, line)) {
    *line = trim(*line);
    if (line->length && (with_comments || line->text[0] != '%')) return true;
  }
  return false;
}

static bool read_banner(Matrix *matrix) {
  Lines *lines = &matrix->lines;
  Span line;
  if (!next_line(matrix, true, &line) || !is_banner(next_word(&line)))
    return !lines->failed &&
           lines_fail_at(lines, MAX(lines->number, 1),
                         "a Matrix Market file starts with a line such as \"%s matrix coordinate "
                         "pattern general\"",
                         banner);
  Span object = next_word(&line), layout = next_word(&line);
  Span field = next_word(&line), symmetry = next_word(&line);
  if (!is_word(object, "matrix") || !is_word(layout, "coordinate"))
    return lines_fail_at(lines, lines->number,
                         "unsupported format \"%.*s %.*s\"; only \"matrix coordinate\" is a graph",
                         SPAN_SHOWN(object), SPAN_SHOWN(layout));
  if (is_word(field, "real") || is_word(field, "double") || is_word(field, "integer"))
    matrix->values = 1;
  else if (is_word(field, "complex"))
    matrix->values = 2;
  else if (!is_word(field, "pattern"))
    return lines_fail_at(lines, lines->number,
                         "unknown field '%.*s'; choose from pattern, integer, real, complex",
                         SPAN_SHOWN(field));
  matrix->mirrored = is_word(symmetry, "symmetric") || is_word(symmetry, "skew-symmetric") ||
                     is_word(symmetry, "hermitian");
  return matrix->mirrored || is_word(symmetry, "general") ||
         lines_fail_at(
             lines, lines->number,
             "unknown symmetry '%.*s'; choose from general, symmetric, skew-symmetric, hermitian",
             SPAN_SHOWN(symmetry));
}

static bool read_size(Matrix *matrix) {
  Lines *lines = &matrix->lines;
  Span line;
  if (!next_line(matrix, false, &line))
    return !lines->failed &&
           lines_fail_at(lines, lines->number, "the file is truncated: it has no size line");
  matrix->size_line = lines->number;
  matrix->vertices = span_number(next_word(&line));
  uint64_t columns = span_number(next_word(&line));
  matrix->entries = span_number(next_word(&line));
  if (matrix->vertices == NOT_A_NUMBER || columns == NOT_A_NUMBER ||
      matrix->entries == NOT_A_NUMBER || line.length)
    return lines_fail_at(lines, lines->number,
                         "the size line needs three whole numbers: rows, columns and entries");
  if (matrix->vertices != columns || columns == 0)
    return lines_fail_at(lines, lines->number,
                         "the matrix is %" PRIu64 " by %" PRIu64
                         ", but a graph's is square and not empty",
                         matrix->vertices, columns);
  double most = FREE_VERTICES + (double)VERTICES_PER_ENTRY * (double)matrix->entries;
  return (double)columns <= MIN(most, GRAPH_MAX_OBJECTS) ||
         lines_fail_at(lines, lines->number,
                       "%" PRIu64
                       " vertices are more than the limit: %d and %d for each entry, up to %u",
                       columns, FREE_VERTICES, VERTICES_PER_ENTRY, GRAPH_MAX_OBJECTS);
}

static uint32_t find_vertex(const void *context, Span name) {
  uint64_t vertex = span_number(name) - 1;
  return vertex < ((const Matrix *)context)->vertices ? (uint32_t)vertex : GRAPH_NULL;
}

static bool read_entry(Matrix *matrix, Span line) {
  Lines *lines = &matrix->lines;
  Span row = next_word(&line), column = next_word(&line);
  Edge edge = {find_vertex(matrix, row), find_vertex(matrix, column)};
  if (edge.source == GRAPH_NULL || edge.target == GRAPH_NULL)
    return lines_fail_at(lines, lines->number,
                         "row '%.*s' and column '%.*s' must be whole numbers from 1 to %" PRIu64,
                         SPAN_SHOWN(row), SPAN_SHOWN(column), matrix->vertices);
  for (unsigned value = 0; value < matrix->values; value++)
    if (!next_word(&line).length)
      return lines_fail_at(lines, lines->number, "the entry lacks the value that line 1 promises");
  return edges_add(&matrix->edges, edge, lines->input->error) &&
         (!matrix->mirrored || edge.source == edge.target ||
          edges_add(&matrix->edges, (Edge){edge.target, edge.source}, lines->input->error));
}

static bool read_entries(Matrix *matrix) {
  Lines *lines = &matrix->lines;
  uint64_t entries = 0;
  for (Span line; next_line(matrix, false, &line); entries++) {
    if (entries == matrix->entries)
      return lines_fail_at(lines, lines->number,
                           "more entries than the %" PRIu64 " that line %" PRIu64 " promises",
                           matrix->entries, matrix->size_line);
    if (!read_entry(matrix, line)) return false;
  }
  return !lines->failed &&
         (entries == matrix->entries ||
          lines_fail_at(lines, lines->number,
                        "the file is truncated: it has %" PRIu64 " of its %" PRIu64 " entries",
                        entries, matrix->entries));
}

/* An object's index is one less than its vertex's number, so the numbers are worth showing. */
static bool label_vertices(Graph *graph, Error *error) {
  Names names = {};
  bool labelled = true;
  for (uint32_t object = 0; labelled && object < graph->objects; object++) {
    char text[16];
    snprintf(text, sizeof text, "%u", object + 1);
    graph->origin.label[object] = names_add(&names, span_of(text), error);
    labelled = graph->origin.label[object] != GRAPH_NULL;
  }
  names_give(&names, &graph->origin);
  return labelled;
}

static bool read_matrix(Input *input, const ReadOptions *options, Graph *graph, Error *error) {
  Matrix matrix = {.lines = {input}};
  bool built = read_banner(&matrix) && read_size(&matrix) && read_entries(&matrix) &&
               edges_build(&matrix.edges, matrix.vertices, options->keep_labels, graph, error);
  free(matrix.edges.items);
  return built && (!options->keep_labels || label_vertices(graph, error)) &&
         edges_name_roots(options->roots ? options->roots : "1", find_vertex, &matrix, graph,
                          error);
}

const Format matrix_market_format = {
    {"matrix-market", "a square Matrix Market file (.mtx) in coordinate form"},
    .recognise = recognise,
    .read = read_matrix,
    .takes_roots = true,
};
