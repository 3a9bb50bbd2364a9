#include "bench/analysis/pause_statistics.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

double utilisation_window_ns(size_t window) {
  static const double steps[] = {1e4, 2e4, 5e4};
  size_t decade = window / COUNT_OF(steps);
  return steps[window % COUNT_OF(steps)] * pow(10, (double)decade);
}

static Percentiles percentiles(double *values, size_t count) {
  sort_numbers(values, count);
  return (Percentiles){count ? (double)count : NAN, percentile(values, count, 0.5),
                       percentile(values, count, 0.9), percentile(values, count, 0.99),
                       percentile(values, count, 1)};
}

/* Some worst window starts where a pause does: sliding any other there loses no paused time. */
double most_paused_in_window(const Stretch *pauses, size_t count, double window) {
  double most = 0, inside = 0; /* the pauses from `first` up to `next` end within the window */
  for (size_t first = 0, next = 0; first < count; first++) {
    double end = pauses[first].start + window;
    for (; next < count && pauses[next].end <= end; next++)
      inside += pauses[next].end - pauses[next].start;
    if (next == first) return window;
    most = fmax(most, inside + (next < count ? fmax(end - pauses[next].start, 0) : 0));
    inside -= pauses[first].end - pauses[first].start;
  }
  return most;
}

static int order_by_start(const void *left, const void *right) {
  double a = ((const PauseRow *)left)->start_ns, b = ((const PauseRow *)right)->start_ns;
  return (a > b) - (a < b);
}

/* The times at which one mutator stood still, from rows in order of their start. */
static size_t merge_pauses(const PauseRow *rows, size_t count, double mutator, Stretch *merged) {
  size_t length = 0;
  for (const PauseRow *row = rows; row < rows + count; row++) {
    if (row->cycle == 0 || (!isnan(row->mutator) && row->mutator != mutator)) continue;
    if (length == 0 || row->start_ns > merged[length - 1].end)
      merged[length++] = (Stretch){row->start_ns, row->start_ns};
    merged[length - 1].end = fmax(merged[length - 1].end, row->start_ns + row->duration_ns);
  }
  return length;
}

static bool compute_utilisation(const Figures *figures, double *utilisation, Error *error) {
  const Rows *all = &figures->data->rows[ROWS_PAUSES];
  unsigned long mutators = strtoul(figures->data->keys[KEY_MUTATORS], nullptr, 10);
  PauseRow *ordered = allocate(all->count, sizeof *ordered, error);
  Stretch *merged = ordered ? allocate(all->count, sizeof *merged, error) : nullptr;
  for (size_t i = 0; merged && i < figures->count; i++) {
    Rows pauses = rows_of_invocation(all, sizeof(PauseRow), figures->numbers[i]);
    if (pauses.count == 0) continue;
    memcpy(ordered, pauses.items, pauses.count * sizeof *ordered);
    qsort(ordered, pauses.count, sizeof *ordered, order_by_start);
    for (unsigned mutator = 0; mutator < MIN(MAX(mutators, 1), MAX_THREADS); mutator++) {
      size_t count = merge_pauses(ordered, pauses.count, mutator, merged);
      for (size_t window = 0; window < WINDOW_COUNT; window++) {
        double length = utilisation_window_ns(window);
        if (length <= figures->values[FIGURE_MUTATOR_NS][i])
          utilisation[window] =
              fmin(utilisation[window], 1 - most_paused_in_window(merged, count, length) / length);
      }
    }
  }
  bool ok = merged != nullptr;
  free(ordered);
  free(merged);
  return ok;
}

bool pause_statistics_compute(const Figures *figures, PauseStatistics *statistics, Error *error) {
  Rows pauses = figures->count ? figures->data->rows[ROWS_PAUSES] : (Rows){};
  const PauseRow *rows = pauses.items;
  double *durations = allocate(pauses.count, sizeof *durations, error);
  if (!durations) return false;
  *statistics = (PauseStatistics){percentiles(durations, longest_pauses(&pauses, durations))};
  for (PauseKind kind = 0; kind < PAUSE_KINDS; kind++) {
    size_t count = 0;
    for (size_t i = 0; i < pauses.count; i++)
      if (rows[i].kind == kind && rows[i].cycle > 0) durations[count++] = rows[i].duration_ns;
    statistics->of_kind[kind] = percentiles(durations, count);
  }
  free(durations);

  for (size_t window = 0; window < WINDOW_COUNT; window++) statistics->utilisation[window] = NAN;
  if (!case_data_has_mutators(figures->data)) return true;
  for (size_t i = 0; i < pauses.count; i++) statistics->starts_unknown |= isnan(rows[i].start_ns);
  return statistics->starts_unknown || compute_utilisation(figures, statistics->utilisation, error);
}
