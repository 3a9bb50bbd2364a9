#include "bench/analysis/summary_tables.h"

#include <string.h>

#include "base/units.h"
#include "bench/analysis/cells.h"
#include "bench/analysis/flags.h"
#include "bench/fields.h"

/* The cases with mutators, or those without. */
typedef struct {
  const Summary *summary;
  bool with_mutators;
  KeyChoice keys;
} Selection;

/* The selected case after `previous`, or the first after nullptr. */
static const CaseSummary *next_case(const Selection *selection, const CaseSummary *previous) {
  const Summary *summary = selection->summary;
  for (size_t i = previous ? previous->data->index + 1 : 0; i < summary->run.case_count; i++)
    if (case_data_has_mutators(summary->cases[i].data) == selection->with_mutators)
      return &summary->cases[i];
  return nullptr;
}

static Selection select_cases(const Summary *summary, bool with_mutators) {
  Selection selection = {summary, with_mutators};
  selection.keys.varying = with_mutators ? 1 << KEY_BARRIER : 1 << KEY_MARKER | 1 << KEY_THREADS;
  for (const CaseSummary *own = nullptr; (own = next_case(&selection, own));)
    key_choice_add(&selection.keys, own->data);
  return selection;
}

static void closing_cells(Document *document, const CaseSummary *own) {
  document_text(document, "time/baseline", "%s", cell_ratio(own->baseline.estimate).text);
  document_text(document, "status", "%s", case_data_status(own->data));
  document_text(document, "flags", "%s", own->data->flags ? own->data->flags : "");
}

static bool same_setting(const CaseData *a, const CaseData *b) {
  for (Key key = KEY_MARKER; key < KEY_COUNT; key++)
    if (strcmp(a->keys[key], b->keys[key]) != 0) return false;
  return true;
}

static const CaseSummary *with_setting(const Summary *summary, const CaseData *graph,
                                       const CaseData *setting) {
  for (const CaseData *data = graph; data; data = data->next_of_graph)
    if (same_setting(data, setting)) return &summary->cases[data->index];
  return nullptr;
}

/* A row for each setting, at its first case that has a ratio. */
static void peer_means_table(const Selection *selection, Document *document) {
  const Summary *summary = selection->summary;
  document_table(document, "Speed-up over each heap's fastest peer");
  for (const CaseSummary *own = nullptr; (own = next_case(selection, own));) {
    if (isnan(own->speedup_vs_peers.estimate.value)) continue;
    RatioMean mean = {};
    size_t heaps = 0;
    double least = INFINITY;
    for (size_t i = 0; i < summary->run.case_count; i++) {
      const CaseData *graph = summary->run.cases[i];
      const CaseSummary *other =
          graph == graph->first_of_graph ? with_setting(summary, graph, own->data) : nullptr;
      if (!other) continue;
      if (mean.count == 0 && other != own && !isnan(other->speedup_vs_peers.estimate.value)) break;
      heaps++;
      ratio_mean_add(&mean, other->speedup_vs_peers.estimate);
      least = fmin(least, other->speedup_vs_peers.estimate.value);
    }
    if (mean.count == 0) continue;
    document_row(document);
    for (Key key = KEY_MARKER; key < KEY_COUNT; key++)
      if (selection->keys.varying >> key & 1)
        document_text(document, key_names[key], "%s", own->data->keys[key]);
    document_text(document, "geometric mean", "%s", cell_ratio(ratio_mean_estimate(&mean)).text);
    document_number(document, "least", "%.2f", least);
    document_number(document, "heaps", "%zu of %zu", mean.count, heaps);
  }
  size_t absent = 0;
  for (const CaseSummary *own = nullptr; (own = next_case(selection, own));)
    absent += case_data_is_peer(own->data) && isnan(own->estimates[FIGURE_MARK_NS].value);
  if (absent)
    document_note(document,
                  "Cases of peers without a time: %zu. One of them might have been the fastest.",
                  absent);
}

static void marking_table(const Selection *selection, Document *document) {
  document_table(document, "Stop-the-world marking, with 95%% intervals");
  for (const CaseSummary *own = nullptr; (own = next_case(selection, own));) {
    cells_of_case(document, &selection->keys, own->data);
    double rate = own->estimates[FIGURE_OBJECTS_PER_S].value;
    bool parallel = case_data_threads(own->data) > 1;
    const Ratio *peers = &own->speedup_vs_peers;
    document_number(document, "mark time", "%s", cell_time(own->estimates[FIGURE_MARK_NS]).text);
    document_number(document, "objects/s", "%s", isnan(rate) ? "" : format_count(rate).text);
    document_text(document, "speed-up", "%s",
                  parallel ? cell_ratio(own->speedup.estimate).text : "");
    document_number(document, "efficiency", "%s",
                    parallel ? cell_number(100 * own->efficiency.value, 0, "%").text : "");
    document_text(document, "vs fastest peer", "%s%s%s", cell_ratio(peers->estimate).text,
                  peers->against ? " " : "",
                  peers->against ? peers->against->keys[KEY_MARKER] : "");
    closing_cells(document, own);
  }
  note_shared_keys(document, &selection->keys);
}

static void barrier_table(const Selection *selection, Document *document) {
  static const char *const headings[] = {"marking off", "marking on"};
  document_table(document, "The barrier alone: extra time over no barrier, with 95%% intervals");
  for (const CaseSummary *own = nullptr; (own = next_case(selection, own));) {
    if (isnan(own->estimates[FIGURE_IDLE].value) && isnan(own->estimates[FIGURE_MARKING].value))
      continue;
    cells_of_case(document, &selection->keys, own->data);
    for (size_t i = 0; i < COUNT_OF(headings); i++) {
      Figure phase = i ? FIGURE_MARKING : FIGURE_IDLE;
      const Estimate *estimates = own->estimates + phase;
      document_text(document, headings[i], "%s",
                    cell_signed_percent(summary_overhead(own, phase)).text);
      document_number(document, "ns/access", "%s",
                      cell_number(estimates[BARRIER_NS_PER_ACCESS].value, 2, "").text);
      document_number(document, "slow path", "%s",
                      cell_number(100 * estimates[BARRIER_SLOW_PATH_RATE].value, 2, "%").text);
    }
  }
}

static void end_to_end_table(const Selection *selection, Document *document) {
  document_table(document, "Fixed work beside the collector, with 95%% intervals");
  for (const CaseSummary *own = nullptr; (own = next_case(selection, own));) {
    cells_of_case(document, &selection->keys, own->data);
    document_number(document, "wall time", "%s", cell_time(own->estimates[FIGURE_MUTATOR_NS]).text);
    document_text(document, "vs best barrier", "%s", cell_ratio(own->wall_vs_best.estimate).text);
    document_number(document, "CPU time", "%s",
                    cell_time(own->estimates[FIGURE_TOTAL_CPU_NS]).text);
    document_number(document, "mark time", "%s",
                    cell_duration(own->estimates[FIGURE_MARK_NS].value).text);
    document_number(document, "floating", "%s",
                    cell_number(own->estimates[FIGURE_FLOATING_PERCENT].value, 1, "%").text);
    document_number(document, "lost", "%s",
                    cell_number(own->lost_objects > 0 ? own->lost_objects : NAN, 0, "").text);
    closing_cells(document, own);
  }
  note_shared_keys(document, &selection->keys);
}

static void pause_row(const Selection *selection, const CaseSummary *own, const char *kind,
                      const Percentiles *pauses, Document *document) {
  static const struct {
    const char *heading;
    size_t window;
  } windows[] = {{"MMU 1 ms", WINDOW_1_MS}, {"10 ms", WINDOW_10_MS}, {"100 ms", WINDOW_100_MS}};
  if (isnan(pauses->count)) return;
  cells_of_case(document, &selection->keys, own->data);
  document_text(document, "kind", "%s", kind);
  document_number(document, "count", "%.0f", pauses->count);
  document_number(document, "p50", "%s", cell_duration(pauses->p50_ns).text);
  document_number(document, "p99", "%s", cell_duration(pauses->p99_ns).text);
  document_number(document, "max", "%s", cell_duration(pauses->max_ns).text);
  for (size_t i = 0; i < COUNT_OF(windows); i++) {
    double share =
        pauses == &own->pauses.longest ? own->pauses.utilisation[windows[i].window] : NAN;
    document_number(document, windows[i].heading, "%s", cell_number(100 * share, 0, "%").text);
  }
}

static void pause_table(const Selection *selection, Document *document) {
  document_table(document,
                 "Pauses (each cycle's longest, then by kind) and minimum mutator utilisation");
  for (const CaseSummary *own = nullptr; (own = next_case(selection, own));) {
    pause_row(selection, own, "longest", &own->pauses.longest, document);
    for (PauseKind kind = 0; kind < PAUSE_KINDS; kind++)
      pause_row(selection, own, pause_words[kind], &own->pauses.of_kind[kind], document);
  }
}

static void failure_table(const Summary *summary, Document *document) {
  document_table(document, "Cases without a result");
  for (size_t i = 0; i < summary->run.case_count; i++) {
    const CaseData *data = summary->run.cases[i];
    if (case_data_is_timed(data) || !data->detail || !*data->detail) continue;
    document_row(document);
    document_text(document, "case", "%s", data->name);
    document_text(document, "status", "%s", case_data_status(data));
    document_text(document, "cause", "%s", data->detail);
  }
}

static void host_table(const RunData *run, Document *document) {
  static const char flag[] = "host-busy";
  size_t disturbed = 0;
  for (size_t i = 0; i < run->case_count; i++) disturbed += flags_have(run->cases[i]->flags, flag);
  document_table(document, "Busy host");
  if (disturbed)
    document_note(document,
                  "The host kept this machine's CPUs waiting during %zu of %zu cases (%s). Their "
                  "times may be too long.",
                  disturbed, run->case_count, flag);
}

void summary_tables(const Summary *summary, Document *document) {
  Selection alone = select_cases(summary, false), beside = select_cases(summary, true);
  marking_table(&alone, document);
  peer_means_table(&alone, document);
  barrier_table(&beside, document);
  end_to_end_table(&beside, document);
  pause_table(&beside, document);
  failure_table(summary, document);
  host_table(&summary->run, document);
}
