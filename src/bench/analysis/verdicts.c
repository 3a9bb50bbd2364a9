#include "bench/analysis/verdicts.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "bench/analysis/flags.h"

Verdict verdict_of(Estimate ratio, double threshold) {
  /* Symmetric, so that swapping the two sides swaps the verdict. */
  double above = 1 + threshold, below = 1 / above;
  if (ratio.low > above) return VERDICT_SLOWER;
  if (ratio.high < below) return VERDICT_FASTER;
  return ratio.low >= below && ratio.high <= above ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

static bool has_figure(const CaseSummary *summary, Figure figure) {
  return summary && summary->figures.count && !isnan(summary->figures.values[figure][0]);
}

static bool add_case(Comparison *comparison, const CaseSummary *base, const CaseSummary *new,
                     Error *error) {
  Figure figures[2];
  size_t count = compared_figures((base ? base : new)->data, (new ? new : base)->data, figures);
  if (!array_reserve(&comparison->items, &comparison->capacity, comparison->count + count,
                     sizeof(Judgement), error))
    return false;
  for (size_t i = 0; i < count; i++) {
    bool known = has_figure(base, figures[i]) && has_figure(new, figures[i]);
    Judgement *item = &comparison->items[comparison->count++];
    *item = (Judgement){base, new, figures[i], NO_ESTIMATE,
                        known ? VERDICT_INCONCLUSIVE : VERDICT_MISSING};
    comparison->totals[VERDICT_MISSING] += !known;
    if ((new && !flags_add(&item->flags, new->data->flags, error)) ||
        (base && !flags_add(&item->flags, base->data->flags, error)))
      return false;
  }
  return true;
}

static bool match_by_name(Comparison *comparison, Error *error) {
  const Summary *base = comparison->base, *new = comparison->new;
  for (size_t i = 0; i < base->run.case_count; i++) {
    const CaseData *match = run_data_find(&new->run, base->run.cases[i]->name);
    if (!add_case(comparison, &base->cases[i], match ? &new->cases[match->index] : nullptr, error))
      return false;
  }
  for (size_t i = 0; i < new->run.case_count; i++)
    if (!run_data_find(&base->run, new->run.cases[i]->name) &&
        !add_case(comparison, nullptr, &new->cases[i], error))
      return false;
  return true;
}

static bool match_by_baseline(Comparison *comparison, Error *error) {
  const Summary *summary = comparison->new;
  for (size_t i = 0; i < summary->run.case_count; i++) {
    const CaseSummary *own = &summary->cases[i];
    const CaseData *base = own->baseline.against;
    if (base && base != own->data &&
        !add_case(comparison, &summary->cases[base->index], own, error))
      return false;
  }
  return true;
}

bool comparison_compute(const Summary *base, const Summary *new, const CompareOptions *options,
                        Comparison *comparison, Error *error) {
  *comparison = (Comparison){base, new, *options};
  if (!(base == new ? match_by_baseline : match_by_name)(comparison, error)) return false;
  size_t *totals = comparison->totals, tested = comparison->count - totals[VERDICT_MISSING];
  comparison->confidence = 1 - (1 - CONFIDENCE) / (double)MAX(tested, 1);
  for (size_t i = 0; i < comparison->count; i++) {
    Judgement *item = &comparison->items[i];
    if (item->verdict == VERDICT_MISSING) continue;
    const Figures *over = &item->new->figures, *under = &item->base->figures;
    item->ratio = figures_robust_ratio(over, under, item->figure, comparison->confidence);
    item->verdict = verdict_of(item->ratio, options->threshold);
    totals[item->verdict]++;
    comparison->any_unpaired |= !figures_are_paired(over, under);
    if (i == 0 || item[-1].new != item->new) ratio_mean_add(&comparison->mean, item->ratio);
  }
  /* One shard can be judged alone, as each job does; a gap among several is a job that failed. */
  const RunData *runs[] = {&base->run, &new->run};
  for (size_t i = 0; i < COUNT_OF(runs); i++)
    if (runs[i]->folder_count > 1 && !comparison->absent_shard)
      comparison->absent_shard = run_data_absent_shard(runs[i]);
  comparison->failed = totals[VERDICT_SLOWER] || totals[VERDICT_MISSING] ||
                       comparison->absent_shard ||
                       (options->strict && totals[VERDICT_INCONCLUSIVE]);
  return true;
}

void comparison_free(Comparison *comparison) {
  for (size_t i = 0; i < comparison->count; i++) free(comparison->items[i].flags);
  free(comparison->items);
}
