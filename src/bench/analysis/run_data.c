#include "bench/analysis/run_data.h"

#include <math.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/analysis/csv_reader.h"
#include "bench/analysis/flags.h"
#include "bench/columns.h"
#include "bench/fields.h"

static_assert(KEY_COUNT + COLUMN_WORKLOAD == LEADING_COLUMNS, "a key for each column after case");
const char *const *const key_names = leading_columns + COLUMN_WORKLOAD;

typedef enum {
  CELL_OPTIONAL,
  CELL_MAY_BE_EMPTY, /* but the column must be there */
  CELL_FILLED,
  CELL_INSTANT, /* optional, and useless once rounded */
} CellRule;

typedef struct {
  const char *name;
  CellRule rule;
  const char *const *words;
} ReadField;

enum { MAX_FIELDS = sizeof(CycleRow) / sizeof(double) };

/* The fields are in the order of their row's struct. */
static const struct {
  const char *name;
  size_t row_bytes;
  ReadField fields[MAX_FIELDS];
} files[ROW_KINDS] = {
    {"throughput.csv",
     sizeof(CycleRow),
     {{"invocation", CELL_FILLED},
      {"cycle", CELL_MAY_BE_EMPTY},
      {"status", CELL_FILLED, status_words},
      {"mark_ns", CELL_MAY_BE_EMPTY},
      {"cpu_ns"},
      {"termination_ns"},
      {"threads_used"},
      {"live_objects"},
      {"live_bytes"},
      {"lost_objects"},
      {"floating_objects"},
      {"heap_bytes"}}},
    {"pauses.csv",
     sizeof(PauseRow),
     {{"invocation", CELL_FILLED},
      {"cycle", CELL_FILLED},
      {"kind", CELL_FILLED, pause_words},
      {"mutator_index"},
      {"duration_ns", CELL_FILLED},
      {"start_ns", CELL_INSTANT}}},
    {"mutators.csv",
     sizeof(MutatorRow),
     {{"invocation", CELL_FILLED},
      {"phase", CELL_FILLED, phase_words},
      {"loads"},
      {"stores"},
      {"slow_paths"},
      {"wall_ns", CELL_FILLED},
      {"cpu_ns"},
      {"baseline_ns"},
      {"collector_cpu_ns"}}},
    {"workers.csv",
     sizeof(WorkerRow),
     {{"invocation", CELL_FILLED},
      {"worker", CELL_FILLED},
      {"busy_ns"},
      {"stealing_ns"},
      {"idle_ns"}}},
};

static int order_by_name(const void *a, const void *b) {
  return strcmp(((const CaseData *)a)->name, ((const CaseData *)b)->name);
}

static int order_by_workload(const void *a, const void *b) {
  return strcmp(((const CaseData *)a)->keys[KEY_WORKLOAD],
                ((const CaseData *)b)->keys[KEY_WORKLOAD]);
}

static int order_by_graph(const void *a, const void *b) {
  int order = 0;
  for (Key key = 0; key < KEY_MARKER && !order; key++)
    order = strcmp(((const CaseData *)a)->keys[key], ((const CaseData *)b)->keys[key]);
  return order;
}

/* Compares as much of two rows as all kinds have in common. */
static int order_rows(const void *left, const void *right) {
  const double *a = left, *b = right;
  for (int i = 0; i < 2; i++)
    if (a[i] < b[i] || a[i] > b[i]) return a[i] < b[i] ? -1 : 1;
  return 0;
}

static int order_by_invocation(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static CaseData *find_case(const RunData *run, const char *name) {
  CaseData **node = tfind(&(CaseData){.name = (char *)name}, &run->by_name, order_by_name);
  return node ? *node : nullptr;
}

const CaseData *run_data_find(const RunData *run, const char *name) { return find_case(run, name); }

/* Keys are the same however a spreadsheet has formatted them. */
static char *read_key(const CsvReader *reader, Key key, Error *error) {
  constexpr unsigned counts = 1 << KEY_OBJECTS | 1 << KEY_SEED | 1 << KEY_COPIES |
                              1 << KEY_THREADS | 1 << KEY_PREFETCH | 1 << KEY_MUTATORS;
  int column = csv_reader_column(reader, key_names[key]);
  const char *text = csv_reader_text(reader, column);
  if (!*text || !(counts >> key & 1)) return allocate_text(error, "%s", text);
  uint64_t count;
  if (!csv_reader_count(reader, column, &count, error)) return nullptr;
  return allocate_text(error, "%llu", (unsigned long long)count);
}

static CaseData *add_case(RunData *run, const CsvReader *reader, const char *name, Error *error) {
  if (!array_reserve(&run->cases, &run->case_capacity, run->case_count + 1, sizeof *run->cases,
                     error))
    return nullptr;
  CaseData *data = allocate(1, sizeof *data, error);
  if (!data) return nullptr;
  data->index = run->case_count;
  run->cases[run->case_count++] = data;
  if (!(data->name = allocate_text(error, "%s", name))) return nullptr;
  for (Key key = 0; key < KEY_COUNT; key++)
    if (!(data->keys[key] = read_key(reader, key, error))) return nullptr;
  if (tsearch(data, &run->by_name, order_by_name)) return data;
  error_set(error, "out of memory");
  return nullptr;
}

static bool read_field(const CsvReader *reader, const ReadField *field, int column, double *cell,
                       Error *error) {
  const char *text = csv_reader_text(reader, column);
  *cell = NAN;
  if (!*text && field->rule == CELL_FILLED) {
    error_set(error, "the cell is empty");
    return csv_reader_blame(reader, column, error);
  }
  if (!*text || (field->rule == CELL_INSTANT && strpbrk(text, "eE"))) return true;
  if (!field->words) {
    uint64_t count;
    if (!csv_reader_count(reader, column, &count, error)) return false;
    *cell = (double)count;
    return true;
  }
  for (int i = 0; field->words[i]; i++)
    if (strcasecmp(text, field->words[i]) == 0) *cell = i;
  if (!isnan(*cell)) return true;
  error_set(error, "'%.80s' is not one of:", text);
  for (int i = 0; field->words[i]; i++) error_append(error, " %s", field->words[i]);
  return csv_reader_blame(reader, column, error);
}

typedef struct {
  CsvReader *reader;
  const ResultFolder *folder;
  RowKind kind; /* ROW_KINDS for the plan, whose rows only name cases */
  int name, flags, detail, fields[MAX_FIELDS];
} OpenFile;

static bool note_cycle(const OpenFile *file, CaseData *data, const CycleRow *row, Error *error) {
  if (data->folder && data->folder != file->folder)
    return error_set(error, "%s and %s both have the case '%s', so they are not shards of one run",
                     data->folder->path, file->folder->path, data->name);
  data->folder = file->folder;
  if (row->status <= STATUS_UNSAFE && (isnan(row->mark_ns) || isnan(row->cycle))) {
    error_set(error, "the status is %s, but cycle or mark_ns is empty",
              status_words[(int)row->status]);
    return csv_reader_blame(file->reader, CSV_NO_COLUMN, error);
  }
  if (row->status > data->status) {
    data->status = (Status)row->status;
    free(data->detail);
    data->detail = allocate_text(error, "%s", csv_reader_text(file->reader, file->detail));
    if (!data->detail) return false;
  }
  return flags_add(&data->flags, csv_reader_text(file->reader, file->flags), error);
}

static bool add_row(RunData *run, const OpenFile *file, Error *error) {
  const char *name = csv_reader_text(file->reader, file->name);
  if (!*name) {
    error_set(error, "the row names no case");
    return csv_reader_blame(file->reader, CSV_NO_COLUMN, error);
  }
  CaseData *data = find_case(run, name);
  bool may_add_case = file->kind == ROW_KINDS || file->kind == ROWS_CYCLES;
  if (!data && may_add_case && !(data = add_case(run, file->reader, name, error))) return false;
  if (!data && result_file_exists(file->folder->path, "cases.csv")) {
    error_set(error, "'%.300s' is not in cases.csv: was it edited, or saved in another encoding?",
              name);
    return csv_reader_blame(file->reader, file->name, error);
  }
  if (!data || file->kind == ROW_KINDS) return true;

  size_t row_bytes = files[file->kind].row_bytes;
  double cells[MAX_FIELDS] = {};
  for (size_t i = 0; i < row_bytes / sizeof(double); i++)
    if (!read_field(file->reader, &files[file->kind].fields[i], file->fields[i], &cells[i], error))
      return false;
  const Rows *cycles = &data->rows[ROWS_CYCLES];
  if (file->kind != ROWS_CYCLES &&
      (data->folder != file->folder ||
       !bsearch(cells, cycles->items, cycles->count, sizeof(CycleRow), order_by_invocation)))
    return true; /* left by an invocation that was killed */
  Rows *rows = &data->rows[file->kind];
  if (!array_reserve(&rows->items, &rows->capacity, rows->count + 1, row_bytes, error))
    return false;
  void *row = memcpy((char *)rows->items + rows->count++ * row_bytes, cells, row_bytes);
  return file->kind != ROWS_CYCLES || note_cycle(file, data, row, error);
}

static bool find_columns(OpenFile *file, Error *error) {
  file->name = csv_reader_column(file->reader, "case");
  file->flags = csv_reader_column(file->reader, "flags");
  file->detail = csv_reader_column(file->reader, "detail");
  if (file->kind == ROW_KINDS) return true;
  for (size_t i = 0; i < files[file->kind].row_bytes / sizeof(double); i++) {
    const ReadField *field = &files[file->kind].fields[i];
    if (field->rule == CELL_OPTIONAL || field->rule == CELL_INSTANT)
      file->fields[i] = csv_reader_column(file->reader, field->name);
    else if (!csv_reader_require(file->reader, field->name, &file->fields[i], error))
      return false;
  }
  return true;
}

static bool load_file(RunData *run, const ResultFolder *folder, RowKind kind, Error *error) {
  const char *name = kind == ROW_KINDS ? "cases.csv" : files[kind].name;
  if (!result_file_exists(folder->path, name)) return true;
  char *path = allocate_text(error, "%s/%s", folder->path, name);
  OpenFile file = {path ? csv_reader_open(path, "case", error) : nullptr, folder, kind};
  bool found, ok = file.reader && find_columns(&file, error);
  while (ok && (ok = csv_reader_next(file.reader, &found, error)) && found)
    ok = add_row(run, &file, error);
  csv_reader_close(file.reader);
  free(path);
  return ok;
}

static bool refuse_repeated_cycles(const CaseData *data, Error *error) {
  const CycleRow *rows = data->rows[ROWS_CYCLES].items;
  for (size_t i = 1; i < data->rows[ROWS_CYCLES].count; i++)
    if (rows[i].invocation == rows[i - 1].invocation && rows[i].cycle == rows[i - 1].cycle &&
        case_data_is_timed(data))
      return error_set(error, "%s/throughput.csv: has cycle %.0f of invocation %.0f of '%s' twice",
                       data->folder->path, rows[i].cycle, rows[i].invocation, data->name);
  return true;
}

static void keep_node(void *) {}

static bool link_graphs(RunData *run, Error *error) {
  void *last_by_graph = nullptr, *first_by_workload = nullptr;
  size_t linked = 0;
  for (; linked < run->case_count; linked++) {
    CaseData *data = run->cases[linked];
    CaseData **last = tsearch(data, &last_by_graph, order_by_graph);
    CaseData **first = tsearch(data, &first_by_workload, order_by_workload);
    if (!last || !first) break;
    for (Key key = 0; key < KEY_MARKER; key++)
      if (strcmp(data->keys[key], (*first)->keys[key]) != 0) data->swept_keys |= 1 << key;
    data->first_of_graph = *last == data ? data : (*last)->first_of_graph;
    if (*last != data) (*last)->next_of_graph = data;
    *last = data;
  }
  tdestroy(last_by_graph, keep_node);
  tdestroy(first_by_workload, keep_node);
  return linked == run->case_count || error_set(error, "out of memory");
}

bool run_data_add_folder(RunData *run, const ResultFolder *folder, Error *error) {
  if (!array_reserve(&run->folders, &run->folder_capacity, run->folder_count + 1,
                     sizeof *run->folders, error))
    return false;
  run->folders[run->folder_count++] = folder;
  return true;
}

bool run_data_load(RunData *run, RowKind last, Error *error) {
  for (size_t i = 0; i < run->folder_count; i++)
    if (!load_file(run, run->folders[i], ROW_KINDS, error)) return false;
  for (RowKind kind = 0; kind <= last; kind++) {
    for (size_t i = 0; i < run->folder_count; i++)
      if (!load_file(run, run->folders[i], kind, error)) return false;
    for (size_t i = 0; i < run->case_count; i++) {
      Rows *rows = &run->cases[i]->rows[kind];
      if (rows->count) qsort(rows->items, rows->count, files[kind].row_bytes, order_rows);
      if (kind == ROWS_CYCLES && !refuse_repeated_cycles(run->cases[i], error)) return false;
    }
  }
  return link_graphs(run, error);
}

void run_data_free(RunData *run) {
  tdestroy(run->by_name, keep_node);
  for (size_t i = 0; i < run->case_count; i++) {
    CaseData *data = run->cases[i];
    for (Key key = 0; key < KEY_COUNT; key++) free(data->keys[key]);
    for (RowKind kind = 0; kind < ROW_KINDS; kind++) free(data->rows[kind].items);
    free(data->name);
    free(data->flags);
    free(data->detail);
    free(data);
  }
  free(run->cases);
  free(run->folders);
  *run = (RunData){};
}

unsigned run_data_absent_shard(const RunData *run) {
  for (unsigned shard = 1; shard <= run->folders[0]->shard_count; shard++) {
    bool present = false;
    for (size_t i = 0; i < run->folder_count; i++) present |= run->folders[i]->shard == shard;
    if (!present) return shard;
  }
  return 0;
}

bool case_data_is_timed(const CaseData *data) {
  return data->folder && data->status <= STATUS_UNSAFE;
}

/* Only a peer brings its own allocator. The rows say so even for one that --peer named. */
bool case_data_is_peer(const CaseData *data) { return !*data->keys[KEY_ALLOCATOR]; }

bool case_data_has_mutators(const CaseData *data) { return *data->keys[KEY_BARRIER]; }

unsigned case_data_threads(const CaseData *data) {
  return MAX(strtoul(data->keys[KEY_THREADS], nullptr, 10), 1);
}

const char *case_data_status(const CaseData *data) {
  return data->folder ? status_words[data->status] : "missing";
}
