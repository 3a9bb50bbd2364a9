#include "bench/analysis/report_data.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/allocate.h"
#include "bench/analysis/json_writer.h"
#include "bench/analysis/summary_tables.h"
#include "bench/analysis/verdict_text.h"
#include "bench/analysis/whole_file.h"

typedef struct {
  ResultFolders folders;
  Summary *runs; /* oldest first */
  size_t run_count;
  CompareOptions options;
} Report;

static bool same_fact(const ResultFolder *a, const ResultFolder *b, const char *key) {
  return strcmp(result_folder_fact(a, key), result_folder_fact(b, key)) == 0;
}

static bool is_further_shard(const RunData *run, const ResultFolder *folder) {
  const ResultFolder *first = run->folders[0];
  if (!folder->shard_count || folder->shard_count != first->shard_count ||
      folder->side != first->side || !same_fact(folder, first, "commit"))
    return false;
  for (size_t i = 0; i < run->folder_count; i++)
    if (run->folders[i]->shard == folder->shard) return false;
  return true;
}

/* Times are ISO 8601 in UTC, which sorts as text. Without them, the order is the one given. */
static int order_by_start(const void *left, const void *right) {
  const ResultFolder *a = ((const Summary *)left)->run.folders[0];
  const ResultFolder *b = ((const Summary *)right)->run.folders[0];
  if (a != b && result_folders_interleaved(a, b)) return (int)a->side - (int)b->side;
  int order = strcmp(result_folder_fact(a, "started"), result_folder_fact(b, "started"));
  return order ? order : (a > b) - (a < b);
}

static bool load_runs(const ReportRequest *request, Report *report, Error *error) {
  for (size_t i = 0; i < request->path_count; i++)
    if (!result_folders_find(request->paths[i], &report->folders, error)) return false;
  if (!(report->runs = allocate(report->folders.count, sizeof *report->runs, error))) return false;
  for (size_t i = 0; i < report->folders.count; i++) {
    const ResultFolder *folder = &report->folders.items[i];
    /* Folders come in order of their paths, so a shard belongs to the last run that fits. */
    size_t place = report->run_count;
    while (place > 0 && !is_further_shard(&report->runs[place - 1].run, folder)) place--;
    if (!run_data_add_folder(&report->runs[place ? place - 1 : report->run_count++].run, folder,
                             error))
      return false;
  }
  qsort(report->runs, report->run_count, sizeof *report->runs, order_by_start);
  for (size_t i = 0; i < report->run_count; i++)
    if (!summary_compute(&report->runs[i], request->baseline, ROWS_WORKERS, error)) return false;
  return true;
}

/* A run is shown in full unless later ones have all its cases. */
static bool is_current(const Report *report, size_t index) {
  const RunData *run = &report->runs[index].run;
  for (size_t i = 0; i < run->case_count; i++) {
    size_t later = index + 1;
    while (later < report->run_count &&
           !run_data_find(&report->runs[later].run, run->cases[i]->name))
      later++;
    if (later == report->run_count) return true;
  }
  return index + 1 == report->run_count;
}

static void write_workers(const CaseSummary *summary, JsonWriter *json) {
  const Rows *workers = &summary->data->rows[ROWS_WORKERS];
  const WorkerRow *rows = workers->items;
  WorkerRow totals[MAX_THREADS] = {};
  size_t count = 0;
  for (size_t i = 0; summary->figures.count && i < workers->count; i++) {
    if (rows[i].worker >= MAX_THREADS) continue;
    size_t worker = (size_t)rows[i].worker;
    count = MAX(count, worker + 1);
    totals[worker].busy_ns += fmax(rows[i].busy_ns, 0);
    totals[worker].stealing_ns += fmax(rows[i].stealing_ns, 0);
    totals[worker].idle_ns += fmax(rows[i].idle_ns, 0);
  }
  json_begin_array(json, "worker_shares");
  for (const WorkerRow *total = totals; total < totals + count; total++) {
    double all = total->busy_ns + total->stealing_ns + total->idle_ns;
    if (all == 0) continue;
    json_begin_array(json, nullptr);
    json_number(json, nullptr, total->busy_ns / all);
    json_number(json, nullptr, total->stealing_ns / all);
    json_number(json, nullptr, total->idle_ns / all);
    json_end_array(json);
  }
  json_end_array(json);
}

static void write_case(const CaseSummary *summary, JsonWriter *json) {
  json_begin_object(json, nullptr);
  summary_columns(summary, &json->sink);
  json_boolean(json, "is_peer", case_data_is_peer(summary->data));
  write_workers(summary, json);
  json_begin_array(json, "utilisation");
  for (size_t window = 0; window < WINDOW_COUNT; window++) {
    if (isnan(summary->pauses.utilisation[window])) continue;
    json_begin_array(json, nullptr);
    json_number(json, nullptr, utilisation_window_ns(window));
    json_number(json, nullptr, summary->pauses.utilisation[window]);
    json_end_array(json);
  }
  json_end_array(json);
  json_end_object(json);
}

static void write_texts(const char *name, const Texts *texts, JsonWriter *json) {
  json_begin_array(json, name);
  for (size_t i = 0; i < texts->count; i++) json_text(json, nullptr, texts->items[i]);
  json_end_array(json);
}

static void write_table(const Table *table, JsonWriter *json) {
  json_begin_object(json, nullptr);
  json_text(json, "title", table->title);
  write_texts("notes", &table->notes, json);
  json_begin_array(json, "columns");
  for (const TableColumn *column = table->columns; column < table->columns + table->column_count;
       column++) {
    if (table_column_is_empty(column)) continue;
    json_begin_object(json, nullptr);
    json_text(json, "heading", column->heading);
    json_boolean(json, "is_number", column->is_number);
    write_texts("cells", &column->cells, json);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
}

/* The base of a run with --against, the run itself if it has a baseline, or nullptr. */
static const Summary *judged_against(const Report *report, const Summary *run) {
  const ResultFolder *folder = run->run.folders[0];
  for (const Summary *other = report->runs;
       folder->side == SIDE_NEW && other < report->runs + report->run_count; other++)
    for (size_t i = 0; other != run && i < other->run.folder_count; i++)
      if (result_folders_interleaved(folder, other->run.folders[i])) return other;
  return *run->baseline ? run : nullptr;
}

static bool write_tables(const Report *report, const Summary *run, JsonWriter *json, Error *error) {
  Document document = {};
  Comparison comparison = {};
  const Summary *base = judged_against(report, run);
  bool ok = !base || comparison_compute(base, run, &report->options, &comparison, error);
  if (ok && base) comparison_tables(&comparison, &document);
  summary_tables(run, &document);
  char *markdown = ok ? document_render(&document, true, error) : nullptr;
  if ((ok = markdown != nullptr)) {
    json_text(json, "markdown", markdown);
    json_begin_array(json, "tables");
    for (size_t i = 0; i < document.table_count; i++)
      if (!table_is_empty(&document.tables[i])) write_table(&document.tables[i], json);
    json_end_array(json);
  }
  free(markdown);
  comparison_free(&comparison);
  document_free(&document);
  return ok;
}

static void write_folder(const ResultFolder *folder, JsonWriter *json) {
  json_begin_object(json, nullptr);
  json_text(json, "path", folder->path);
  json_begin_object(json, "facts");
  for (size_t i = 0; i < folder->fact_count; i++)
    json_text(json, folder->facts[i].key, folder->facts[i].value);
  json_end_object(json);
  json_end_object(json);
}

static bool write_run(const Report *report, size_t index, JsonWriter *json, Error *error) {
  static const char *const sides[] = {"", "base", "new"};
  const Summary *run = &report->runs[index];
  json_begin_object(json, nullptr);
  json_text(json, "side", sides[run->run.folders[0]->side]);
  json_text(json, "baseline", run->baseline);
  json_number(json, "missing_shard", run_data_absent_shard(&run->run));
  json_begin_array(json, "folders");
  for (size_t i = 0; i < run->run.folder_count; i++) write_folder(run->run.folders[i], json);
  json_end_array(json);
  json_begin_array(json, "cases");
  for (size_t i = 0; i < run->run.case_count; i++) write_case(&run->cases[i], json);
  json_end_array(json);
  bool ok = !is_current(report, index) || write_tables(report, run, json, error);
  json_end_object(json);
  return ok;
}

static bool write_report(FILE *file, const void *context, Error *error) {
  const Report *report = context;
  JsonWriter json;
  if (!json_writer_open(&json, file, false, error)) return false;
  json_begin_array(&json, nullptr);
  bool ok = true;
  for (size_t i = 0; ok && i < report->run_count; i++) ok = write_run(report, i, &json, error);
  json_end_array(&json);
  json_writer_close(&json);
  return ok;
}

static bool make_folder(const char *path, Error *error) {
  if (result_file_exists(path, "throughput.csv"))
    return error_set(
        error, "%s: holds results, whose summary.csv a report would replace: name another --out",
        path);
  char *prefix = allocate_text(error, "%s/", path);
  bool ok = prefix != nullptr;
  for (char *slash = prefix; ok && (slash = strchr(slash + 1, '/'));) {
    *slash = '\0';
    ok = mkdir(prefix, 0777) == 0 || errno == EEXIST ||
         error_set(error, "%s: %s", prefix, strerror(errno));
    *slash = '/';
  }
  free(prefix);
  return ok;
}

bool report_data_write(const ReportRequest *request, const char *out, Error *error) {
  Report report = {.options = {request->threshold}};
  bool ok = load_runs(request, &report, error) && make_folder(out, error) &&
            whole_file_write(out, REPORT_DATA_FILE, write_report, &report, error) &&
            summary_write_csv(&report.runs[report.run_count - 1], out, error);
  for (size_t i = 0; i < report.run_count; i++) summary_free(&report.runs[i]);
  free(report.runs);
  result_folders_free(&report.folders);
  return ok;
}
