#include "bench/analysis/summary_columns.h"

#include "bench/analysis/csv_writer.h"
#include "bench/analysis/whole_file.h"
#include "bench/fields.h"

typedef struct {
  char text[64];
} Name;

static Name join(const char *first, const char *second) {
  Name name;
  snprintf(name.text, sizeof name.text, "%.40s_%.20s", first, second);
  return name;
}

void column_estimate(ColumnSink *sink, const char *name, Estimate estimate) {
  sink->number(sink, name, estimate.value);
  sink->number(sink, join(name, "low").text, estimate.low);
  sink->number(sink, join(name, "high").text, estimate.high);
}

static void whole_estimate(ColumnSink *sink, const char *name, Estimate estimate) {
  column_estimate(sink, name,
                  (Estimate){rint(estimate.value), rint(estimate.low), rint(estimate.high)});
}

static const char *key_of(const CaseData *data, Key key) { return data ? data->keys[key] : ""; }

static void throughput_columns(const CaseSummary *own, ColumnSink *sink) {
  whole_estimate(sink, "mark_ns", own->estimates[FIGURE_MARK_NS]);
  whole_estimate(sink, "cpu_ns", own->estimates[FIGURE_CPU_NS]);
  whole_estimate(sink, "objects_per_s", own->estimates[FIGURE_OBJECTS_PER_S]);
  whole_estimate(sink, "bytes_per_s", own->estimates[FIGURE_BYTES_PER_S]);
  column_estimate(sink, "speedup", own->speedup.estimate);
  column_estimate(sink, "efficiency", own->efficiency);
  column_estimate(sink, "speedup_vs_best", own->speedup_vs_best.estimate);
  sink->text(sink, "best_marker", key_of(own->speedup_vs_best.against, KEY_MARKER));
  column_estimate(sink, "speedup_vs_peers", own->speedup_vs_peers.estimate);
  sink->text(sink, "fastest_peer", key_of(own->speedup_vs_peers.against, KEY_MARKER));
  column_estimate(sink, "baseline_ratio", own->baseline.estimate);
  sink->text(sink, "baseline_case", own->baseline.against ? own->baseline.against->name : "");
  sink->number(sink, "live_objects", rint(own->live_objects));
  sink->number(sink, "heap_bytes", rint(own->heap_bytes));
  sink->number(sink, "threads_used", rint(own->threads_used));
  sink->number(sink, "termination_ns", rint(own->termination_ns));
}

static void percentile_columns(ColumnSink *sink, const char *name, const Percentiles *of) {
  sink->number(sink, join(name, "count").text, of->count);
  sink->number(sink, join(name, "p50_ns").text, of->p50_ns);
  sink->number(sink, join(name, "p90_ns").text, of->p90_ns);
  sink->number(sink, join(name, "p99_ns").text, of->p99_ns);
  sink->number(sink, join(name, "max_ns").text, of->max_ns);
}

static void barrier_columns(const CaseSummary *own, const char *word, Figure phase,
                            ColumnSink *sink) {
  Name name = join("overhead", word);
  const Estimate *estimates = own->estimates + phase;
  column_estimate(sink, name.text, summary_overhead(own, phase));
  column_estimate(sink, join(name.text, "ns_per_access").text, estimates[BARRIER_NS_PER_ACCESS]);
  column_estimate(sink, join(name.text, "ns_per_load").text, estimates[BARRIER_NS_PER_LOAD]);
  column_estimate(sink, join(name.text, "ns_per_store").text, estimates[BARRIER_NS_PER_STORE]);
  column_estimate(sink, join("slow_path_rate", word).text, estimates[BARRIER_SLOW_PATH_RATE]);
}

static void mutator_columns(const CaseSummary *own, ColumnSink *sink) {
  barrier_columns(own, "idle", FIGURE_IDLE, sink);
  barrier_columns(own, "marking", FIGURE_MARKING, sink);
  whole_estimate(sink, "mutator_ns", own->estimates[FIGURE_MUTATOR_NS]);
  whole_estimate(sink, "total_cpu_ns", own->estimates[FIGURE_TOTAL_CPU_NS]);
  column_estimate(sink, "wall_vs_best", own->wall_vs_best.estimate);
  column_estimate(sink, "cpu_vs_best", own->cpu_vs_best.estimate);
  sink->text(sink, "best_barrier", key_of(own->wall_vs_best.against, KEY_BARRIER));
  column_estimate(sink, "floating_objects", own->estimates[FIGURE_FLOATING_OBJECTS]);
  column_estimate(sink, "floating_percent", own->estimates[FIGURE_FLOATING_PERCENT]);
  sink->number(sink, "lost_objects", own->lost_objects);
  sink->number(sink, "mmu_1ms", own->pauses.utilisation[WINDOW_1_MS]);
  sink->number(sink, "mmu_10ms", own->pauses.utilisation[WINDOW_10_MS]);
  sink->number(sink, "mmu_100ms", own->pauses.utilisation[WINDOW_100_MS]);
  for (PauseKind kind = 0; kind < PAUSE_KINDS; kind++)
    percentile_columns(sink, join("pause", pause_words[kind]).text, &own->pauses.of_kind[kind]);
}

void summary_columns(const CaseSummary *summary, ColumnSink *sink) {
  const CaseData *data = summary->data;
  sink->text(sink, "case", data->name);
  for (Key key = 0; key < KEY_COUNT; key++) sink->text(sink, key_names[key], data->keys[key]);
  sink->text(sink, "status", case_data_status(data));
  sink->text(sink, "flags", data->flags ? data->flags : "");
  sink->number(sink, "invocations", summary->figures.count ? (double)summary->figures.count : NAN);
  throughput_columns(summary, sink);
  percentile_columns(sink, "pause", &summary->pauses.longest);
  mutator_columns(summary, sink);
  sink->text(sink, "detail", data->detail ? data->detail : "");
}

typedef struct {
  ColumnSink sink;
  CsvWriter writer;
  bool is_header;
} CsvSink;

static void put_text(ColumnSink *sink, const char *name, const char *text) {
  CsvSink *csv = (CsvSink *)sink;
  csv_put_text(&csv->writer, csv->is_header ? name : text);
}

static void put_number(ColumnSink *sink, const char *name, double number) {
  CsvSink *csv = (CsvSink *)sink;
  if (csv->is_header)
    csv_put_text(&csv->writer, name);
  else
    csv_put_number(&csv->writer, number);
}

static bool write_rows(FILE *file, const void *context, Error *) {
  const Summary *summary = context;
  CsvSink csv = {{put_text, put_number}, {file}, .is_header = true};
  summary_columns(&(CaseSummary){&(CaseData){}}, &csv.sink);
  csv_end_row(&csv.writer);
  csv.is_header = false;
  for (size_t i = 0; i < summary->run.case_count; i++) {
    summary_columns(&summary->cases[i], &csv.sink);
    csv_end_row(&csv.writer);
  }
  return true;
}

bool summary_write_csv(const Summary *summary, const char *folder, Error *error) {
  return whole_file_write(folder, "summary.csv", write_rows, summary, error);
}
