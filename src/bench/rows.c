#include "bench/rows.h"

#include <math.h>
#include <string.h>

#include "bench/analysis/csv_writer.h"
#include "bench/fields.h"

static const struct {
  SampleKind kind;
  ResultFile file;
} sample_files[] = {{SAMPLE_CYCLE, FILE_THROUGHPUT},
                    {SAMPLE_PAUSE, FILE_PAUSES},
                    {SAMPLE_WORKER, FILE_WORKERS},
                    {SAMPLE_MUTATOR, FILE_MUTATORS},
                    {SAMPLE_COUNTER, FILE_COUNTERS}};

static const char *const derived_columns[] = {"objects_per_s", "bytes_per_s", "withheld_ns",
                                              "flags", "detail"};

static void put_leading_header(CsvWriter *writer) {
  for (LeadingColumn column = 0; column < LEADING_COLUMNS; column++)
    csv_put_text(writer, leading_columns[column]);
}

static void put_leading(CsvWriter *writer, const Case *item) {
  Quantity scratch;
  for (LeadingColumn column = 0; column < LEADING_COLUMNS; column++)
    csv_put_text(writer, case_column(item, column, &scratch));
}

void rows_put_cases(FILE *stream, const CaseList *cases) {
  CsvWriter writer = {stream};
  put_leading_header(&writer);
  csv_end_row(&writer);
  for (size_t i = 0; i < cases->count; i++) {
    put_leading(&writer, &cases->items[i]);
    csv_end_row(&writer);
  }
}

void rows_put_headers(Folder *folder) {
  for (size_t i = 0; i < COUNT_OF(sample_files); i++) {
    CsvWriter writer = {folder_stream(folder, sample_files[i].file)};
    put_leading_header(&writer);
    csv_put_text(&writer, "invocation");
    for (const Field *field = sample_formats[sample_files[i].kind].fields; field->name; field++)
      csv_put_text(&writer, field->name);
    for (size_t j = 0; sample_files[i].kind == SAMPLE_CYCLE && j < COUNT_OF(derived_columns); j++)
      csv_put_text(&writer, derived_columns[j]);
    csv_end_row(&writer);
  }
}

/* Wrong marks are no throughput. */
static double per_second(uint64_t amount, const CycleSample *cycle) {
  if (amount == UNMEASURED || cycle->mark_ns == UNMEASURED || cycle->mark_ns == 0 ||
      cycle->status > STATUS_UNSAFE)
    return NAN;
  return (double)amount * 1e9 / (double)cycle->mark_ns;
}

static void put_flags(CsvWriter *writer, const Case *item, const CycleSample *cycle, HostTime host,
                      const TopologyFacts *machine) {
  unsigned marking = case_marker_threads(item);
  bool oversubscribed = marking + case_mutator_threads(item) > machine->usable_cpus;
  bool capped =
      case_peer(item) && MIN(marking, cycle->threads_used) < item->axis[COLUMN_THREADS].number;
  bool fits = cycle->live_bytes <= machine->cache_bytes;
  char flags[64];
  snprintf(flags, sizeof flags, "%s%s%s%s", oversubscribed ? " oversubscribed" : "",
           capped ? " threads-capped" : "", fits ? " fits-in-cache" : "",
           host_was_busy(host) ? " host-busy" : "");
  csv_put_text(writer, flags + (*flags == ' '));
}

static void put_sample(Folder *folder, const Case *item, unsigned number, const Sample *sample,
                       const Outcome *outcome, const TopologyFacts *machine) {
  for (size_t i = 0; i < COUNT_OF(sample_files); i++) {
    if (sample_files[i].kind != sample->kind) continue;
    CsvWriter writer = {folder_stream(folder, sample_files[i].file)};
    Quantity scratch;
    put_leading(&writer, item);
    csv_put_count(&writer, number);
    for (const Field *field = sample_formats[sample->kind].fields; field->name; field++)
      csv_put_text(&writer, field_text(field, sample, &scratch));
    if (sample->kind == SAMPLE_CYCLE) {
      csv_put_number(&writer, per_second(sample->cycle.live_objects, &sample->cycle));
      csv_put_number(&writer, per_second(sample->cycle.live_bytes, &sample->cycle));
      csv_put_count(&writer, outcome->host.measured ? outcome->host.withheld_ns : UNMEASURED);
      put_flags(&writer, item, &sample->cycle, outcome->host, machine);
      csv_put_text(&writer, sample->cycle.status > STATUS_UNSAFE ? outcome_explain(outcome) : "");
    }
    csv_end_row(&writer);
  }
}

void rows_put_invocation(Folder *folder, const Case *item, unsigned number, const Outcome *outcome,
                         const TopologyFacts *machine) {
  for (size_t i = 0; i < outcome->count; i++)
    put_sample(folder, item, number, &outcome->samples[i], outcome, machine);
  if (outcome->status == STATUS_OK) return;
  Sample failure = sample_blank(SAMPLE_CYCLE);
  failure.cycle.status = outcome->status;
  put_sample(folder, item, number, &failure, outcome, machine);
}
