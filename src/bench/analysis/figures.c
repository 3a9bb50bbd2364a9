#include "bench/analysis/figures.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

static double invocation_at(const Rows *rows, size_t row_bytes, size_t index) {
  return ((const double *)rows->items)[index * (row_bytes / sizeof(double))];
}

Rows rows_of_invocation(const Rows *rows, size_t row_bytes, double invocation) {
  size_t first = 0, end = rows->count;
  while (first < end) {
    size_t middle = (first + end) / 2;
    if (invocation_at(rows, row_bytes, middle) < invocation)
      first = middle + 1;
    else
      end = middle;
  }
  while (end < rows->count && invocation_at(rows, row_bytes, end) == invocation) end++;
  return first == end ? (Rows){} : (Rows){(char *)rows->items + first * row_bytes, end - first};
}

size_t longest_pauses(const Rows *pauses, double *longest) {
  const PauseRow *rows = pauses->items;
  size_t count = 0;
  for (size_t i = 0; i < pauses->count; i++) {
    if (rows[i].cycle == 0) continue;
    if (count == 0 || rows[i].cycle != rows[i - 1].cycle ||
        rows[i].invocation != rows[i - 1].invocation)
      longest[count++] = 0;
    longest[count - 1] = fmax(longest[count - 1], rows[i].duration_ns);
  }
  return count;
}

static double quotient(double over, double under) { return under > 0 ? over / under : NAN; }

static double cycle_figure(const CycleRow *row, Figure figure) {
  switch (figure) {
    case FIGURE_MARK_NS:
      return row->mark_ns;
    case FIGURE_CPU_NS:
      return row->cpu_ns;
    case FIGURE_OBJECTS_PER_S:
      return quotient(row->live_objects * 1e9, row->mark_ns);
    case FIGURE_BYTES_PER_S:
      return quotient(row->live_bytes * 1e9, row->mark_ns);
    case FIGURE_FLOATING_OBJECTS:
      return row->floating_objects;
    case FIGURE_FLOATING_PERCENT:
      return quotient(row->floating_objects * 100, row->live_objects);
    default:
      return NAN;
  }
}

static void reduce_cycles(const Rows *cycles, double *scratch, double *figures) {
  const CycleRow *rows = cycles->items;
  for (Figure figure = 0; figure < FIGURE_COUNT; figure++) {
    size_t count = 0;
    for (size_t i = 0; i < cycles->count; i++) {
      scratch[count] = cycle_figure(&rows[i], figure);
      count += rows[i].cycle > 0 && !isnan(scratch[count]);
    }
    figures[figure] = median(scratch, count);
  }
}

static void reduce_barrier(const Rows *mutators, MutatorPhase phase, double *scratch,
                           double *figures) {
  const MutatorRow *rows = mutators->items;
  MutatorRow total = {};
  size_t count = 0;
  for (size_t i = 0; i < mutators->count; i++) {
    if (rows[i].phase != phase || !(rows[i].baseline_ns > 0)) continue;
    scratch[count++] = rows[i].wall_ns / rows[i].baseline_ns;
    total.baseline_ns += rows[i].baseline_ns;
    total.loads += rows[i].loads;
    total.stores += rows[i].stores;
    total.slow_paths += rows[i].slow_paths;
  }
  figures[BARRIER_RATIO] = median(scratch, count);
  double extra_ns = (figures[BARRIER_RATIO] - 1) * total.baseline_ns;
  figures[BARRIER_NS_PER_ACCESS] = quotient(extra_ns, total.loads + total.stores);
  figures[BARRIER_NS_PER_LOAD] = quotient(extra_ns, total.loads);
  figures[BARRIER_NS_PER_STORE] = quotient(extra_ns, total.stores);
  figures[BARRIER_SLOW_PATH_RATE] = quotient(total.slow_paths, total.loads + total.stores);
}

/* The fixed work is done when the last mutator is. */
static void reduce_end_to_end(const Rows *mutators, double *figures) {
  const MutatorRow *rows = mutators->items;
  double wall_ns = NAN, cpu_ns = 0;
  for (size_t i = 0; i < mutators->count; i++) {
    if (rows[i].phase != PHASE_COLLECTING) continue;
    wall_ns = fmax(wall_ns, rows[i].wall_ns);
    cpu_ns += rows[i].cpu_ns + fmax(rows[i].collector_cpu_ns, 0);
  }
  figures[FIGURE_MUTATOR_NS] = wall_ns;
  figures[FIGURE_TOTAL_CPU_NS] = isnan(wall_ns) ? NAN : cpu_ns;
}

bool figures_compute(const CaseData *data, Figures *figures, Error *error) {
  *figures = (Figures){data};
  if (!case_data_is_timed(data)) return true;
  const Rows *all = data->rows;
  const CycleRow *rows = all[ROWS_CYCLES].items;
  size_t count = 1;
  for (size_t i = 1; i < all[ROWS_CYCLES].count; i++)
    count += rows[i].invocation != rows[i - 1].invocation;
  size_t most_rows = all[ROWS_CYCLES].count + all[ROWS_PAUSES].count + all[ROWS_MUTATORS].count;
  figures->numbers = allocate(count * (FIGURE_COUNT + 1) + most_rows, sizeof(double), error);
  if (!figures->numbers) return false;
  figures->count = count;
  for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
    figures->values[figure] = figures->numbers + (figure + 1) * count;
  double *scratch = figures->scratch = figures->numbers + (FIGURE_COUNT + 1) * count;

  for (size_t i = 0; i < count; i++) {
    double number = figures->numbers[i] = rows->invocation, reduced[FIGURE_COUNT];
    Rows cycles = rows_of_invocation(&all[ROWS_CYCLES], sizeof(CycleRow), number);
    Rows pauses = rows_of_invocation(&all[ROWS_PAUSES], sizeof(PauseRow), number);
    Rows mutators = rows_of_invocation(&all[ROWS_MUTATORS], sizeof(MutatorRow), number);
    reduce_cycles(&cycles, scratch, reduced);
    reduced[FIGURE_PAUSE_NS] = median(scratch, longest_pauses(&pauses, scratch));
    reduce_barrier(&mutators, PHASE_IDLE, scratch, reduced + FIGURE_IDLE);
    reduce_barrier(&mutators, PHASE_MARKING, scratch, reduced + FIGURE_MARKING);
    reduce_end_to_end(&mutators, reduced);
    for (Figure figure = 0; figure < FIGURE_COUNT; figure++)
      figures->values[figure][i] = reduced[figure];
    rows += cycles.count;
  }
  return true;
}

void figures_free(Figures *figures) { free(figures->numbers); }

Estimate figures_estimate(const Figures *figures, Figure figure) {
  bool geometric =
      figure < FIGURE_FLOATING_OBJECTS || figure == FIGURE_IDLE || figure == FIGURE_MARKING;
  return (geometric ? estimate_geometric_mean : estimate_mean)(figures->values[figure],
                                                               figures->count, CONFIDENCE);
}

bool figures_are_paired(const Figures *a, const Figures *b) {
  return a->count > 0 && a->count == b->count &&
         result_folders_interleaved(a->data->folder, b->data->folder) &&
         memcmp(a->numbers, b->numbers, a->count * sizeof(double)) == 0;
}

static Estimate ratio(const Figures *over, const Figures *under, Figure figure, double confidence,
                      bool trim) {
  const double *a = over->values[figure], *b = under->values[figure];
  if (!figures_are_paired(over, under))
    return estimate_unpaired_ratio(a, over->count, b, under->count, confidence);
  for (size_t i = 0; i < over->count; i++) over->scratch[i] = quotient(a[i], b[i]);
  return trim ? estimate_trimmed_geometric_mean(over->scratch, over->count, confidence)
              : estimate_geometric_mean(over->scratch, over->count, confidence);
}

Estimate figures_ratio(const Figures *over, const Figures *under, Figure figure) {
  return ratio(over, under, figure, CONFIDENCE, false);
}

Estimate figures_robust_ratio(const Figures *over, const Figures *under, Figure figure,
                              double confidence) {
  return ratio(over, under, figure, confidence, true);
}
