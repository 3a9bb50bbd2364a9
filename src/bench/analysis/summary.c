#include "bench/analysis/summary.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/analysis/baseline.h"
#include "bench/analysis/flags.h"

/* Sets of keys, a bit each. */
enum {
  THREADS = 1 << KEY_THREADS,
  BARRIER = 1 << KEY_BARRIER,
  MARKER = 1 << KEY_MARKER | 1 << KEY_TERMINATION | 1 << KEY_STEAL | 1 << KEY_PREFETCH,
  PARAMETERS = 1 << KEY_PARAMETERS,
};

/* For two cases of one graph. A key that does not apply to one of them agrees with anything. */
static bool agree_except(const CaseData *a, const CaseData *b, unsigned free_keys) {
  for (Key key = KEY_MARKER; key < KEY_COUNT; key++)
    if (!(free_keys >> key & 1) && strcmp(a->keys[key], b->keys[key]) != 0 &&
        (key == KEY_PARAMETERS || (*a->keys[key] && *b->keys[key])))
      return false;
  return true;
}

static bool is_itself_on_one_thread(const CaseData *data, const CaseData *other) {
  return case_data_threads(other) == 1 && agree_except(data, other, THREADS);
}

static bool is_any_marker_on_one_thread(const CaseData *data, const CaseData *other) {
  /* With mutators, a parameter may change the work to be done, and not only the marker. */
  unsigned parameters = case_data_has_mutators(data) ? 0 : PARAMETERS;
  return case_data_threads(other) == 1 && agree_except(data, other, THREADS | MARKER | parameters);
}

static bool is_peer_at_equal_threads(const CaseData *data, const CaseData *other) {
  return !case_data_is_peer(data) && !case_data_has_mutators(data) && case_data_is_peer(other) &&
         agree_except(data, other, MARKER | PARAMETERS);
}

static bool has_real_barrier(const CaseData *data) {
  return case_data_has_mutators(data) && strcasecmp(data->keys[KEY_BARRIER], "none") != 0;
}

static bool is_real_barrier(const CaseData *data, const CaseData *other) {
  return has_real_barrier(data) && has_real_barrier(other) && agree_except(data, other, BARRIER);
}

/* Of the cases on the same graph that qualify, the one with the least of a figure, or nullptr. */
static const CaseSummary *fastest(const Summary *summary, const CaseData *data, Figure figure,
                                  bool (*qualifies)(const CaseData *, const CaseData *)) {
  const CaseSummary *best = nullptr;
  for (const CaseData *other = data->first_of_graph; other; other = other->next_of_graph) {
    const CaseSummary *candidate = &summary->cases[other->index];
    if (candidate->estimates[figure].value < (best ? best->estimates[figure].value : INFINITY) &&
        qualifies(data, other))
      best = candidate;
  }
  return best;
}

static Ratio speedup_over(const CaseSummary *own, const CaseSummary *other) {
  if (!other || !own->figures.count) return (Ratio){NO_ESTIMATE};
  return (Ratio){figures_ratio(&other->figures, &own->figures, FIGURE_MARK_NS), other->data};
}

static Ratio cost_over(const CaseSummary *own, const CaseSummary *other, Figure figure) {
  if (!other || !own->figures.count) return (Ratio){NO_ESTIMATE};
  return (Ratio){figures_ratio(&own->figures, &other->figures, figure), other->data};
}

static void relate(const Summary *summary, CaseSummary *own) {
  const CaseData *data = own->data;
  own->speedup = speedup_over(own, fastest(summary, data, FIGURE_MARK_NS, is_itself_on_one_thread));
  own->efficiency = estimate_scale(own->speedup.estimate, 1.0 / case_data_threads(data), 0);
  own->speedup_vs_best =
      speedup_over(own, fastest(summary, data, FIGURE_MARK_NS, is_any_marker_on_one_thread));
  own->speedup_vs_peers =
      speedup_over(own, fastest(summary, data, FIGURE_MARK_NS, is_peer_at_equal_threads));
  const CaseSummary *best = fastest(summary, data, FIGURE_MUTATOR_NS, is_real_barrier);
  own->wall_vs_best = cost_over(own, best, FIGURE_MUTATOR_NS);
  own->cpu_vs_best = cost_over(own, best, FIGURE_TOTAL_CPU_NS);
}

size_t compared_figures(const CaseData *a, const CaseData *b, Figure figures[static 2]) {
  size_t count = 0;
  if (case_data_has_mutators(a) && case_data_has_mutators(b)) figures[count++] = FIGURE_MUTATOR_NS;
  figures[count++] =
      case_data_has_mutators(a) || case_data_has_mutators(b) ? FIGURE_PAUSE_NS : FIGURE_MARK_NS;
  return count;
}

static bool relate_to_baseline(Summary *summary, Error *error) {
  const CaseData **counterparts = allocate(summary->run.case_count, sizeof *counterparts, error);
  bool ok = counterparts && baseline_match(&summary->run, summary->baseline, counterparts, error);
  for (size_t i = 0; ok && i < summary->run.case_count; i++) {
    if (!counterparts[i]) continue;
    CaseSummary *own = &summary->cases[i];
    Figure figures[2];
    compared_figures(own->data, counterparts[i], figures);
    const Figures *other = &summary->cases[counterparts[i]->index].figures;
    own->baseline = (Ratio){figures_robust_ratio(&own->figures, other, figures[0], CONFIDENCE),
                            counterparts[i]};
  }
  free(counterparts);
  return ok;
}

static double median_of_cycles(const Figures *figures, size_t offset) {
  const Rows *cycles = &figures->data->rows[ROWS_CYCLES];
  size_t count = 0;
  for (size_t i = 0; figures->count && i < cycles->count; i++) {
    memcpy(&figures->scratch[count], (char *)cycles->items + i * sizeof(CycleRow) + offset,
           sizeof(double));
    count += !isnan(figures->scratch[count]);
  }
  return median(figures->scratch, count);
}

static bool summarise_case(CaseData *data, CaseSummary *own, Error *error) {
  *own = (CaseSummary){data, .lost_objects = NAN, .baseline = {NO_ESTIMATE}};
  if (!figures_compute(data, &own->figures, error) ||
      !pause_statistics_compute(&own->figures, &own->pauses, error))
    return false;
  for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
    own->estimates[figure] = figures_estimate(&own->figures, figure);
  own->live_objects = median_of_cycles(&own->figures, offsetof(CycleRow, live_objects));
  own->heap_bytes = median_of_cycles(&own->figures, offsetof(CycleRow, heap_bytes));
  own->threads_used = median_of_cycles(&own->figures, offsetof(CycleRow, threads_used));
  own->termination_ns = median_of_cycles(&own->figures, offsetof(CycleRow, termination_ns));
  const CycleRow *rows = data->rows[ROWS_CYCLES].items;
  for (size_t i = 0; i < data->rows[ROWS_CYCLES].count; i++)
    if (!isnan(rows[i].lost_objects))
      own->lost_objects = fmax(own->lost_objects, 0) + rows[i].lost_objects;

  if (own->pauses.starts_unknown && !flags_add(&data->flags, "pause-starts-rounded", error))
    return false;
  return !own->figures.count || !isnan(own->estimates[FIGURE_MARK_NS].value) ||
         flags_add(&data->flags, "too-fast-to-time", error);
}

bool summary_compute(Summary *summary, const char *baseline, RowKind last, Error *error) {
  RunData *run = &summary->run;
  summary->baseline = baseline ? baseline : result_folder_fact(run->folders[0], "baseline");
  if (!run_data_load(run, last, error) ||
      !(summary->cases = allocate(run->case_count, sizeof *summary->cases, error)))
    return false;
  for (size_t i = 0; i < run->case_count; i++)
    if (!summarise_case(run->cases[i], &summary->cases[i], error)) return false;
  for (size_t i = 0; i < run->case_count; i++) relate(summary, &summary->cases[i]);
  return !*summary->baseline || relate_to_baseline(summary, error);
}

void summary_free(Summary *summary) {
  for (size_t i = 0; summary->cases && i < summary->run.case_count; i++)
    figures_free(&summary->cases[i].figures);
  free(summary->cases);
  run_data_free(&summary->run);
}

Estimate summary_overhead(const CaseSummary *summary, Figure phase) {
  return estimate_scale(summary->estimates[phase + BARRIER_RATIO], 100, -100);
}
