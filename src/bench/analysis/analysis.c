#include "bench/analysis/analysis.h"

#include "base/units.h"
#include "bench/analysis/summary_columns.h"
#include "bench/analysis/summary_tables.h"
#include "bench/analysis/verdict_text.h"

double analysis_invocation_figure(double *cycles, size_t count) { return median(cycles, count); }

double analysis_half_width(const double *figures, size_t count) {
  Estimate estimate = estimate_geometric_mean(figures, count, CONFIDENCE);
  return isnan(estimate.high) ? INFINITY : estimate.high / estimate.value - 1;
}

bool analysis_parse_threshold(const char *text, double *threshold, Error *error) {
  /* Refusing 1 keeps a forgotten percent sign from turning the check off. */
  return (parse_number(text, 0, 1, threshold, error) && *threshold < 1) ||
         error_set(error, "--threshold: '%.80s' is not a share under 100%%, such as 5%% or 0.05",
                   text);
}

/* Takes the folders of one side, or with SIDE_NONE all of them, as one run. */
static bool summarise_side(const ResultFolders *folders, Side side, const char *baseline,
                           Summary *summary, Error *error) {
  for (size_t i = 0; i < folders->count; i++)
    if ((!side || folders->items[i].side == side) &&
        !run_data_add_folder(&summary->run, &folders->items[i], error))
      return false;
  if (summary->run.folder_count == 0)
    return error_set(error,
                     "%s: has no other side of a run with --against beside it: name two folders, "
                     "or a --baseline",
                     folders->items[0].path);
  return summary_compute(summary, baseline, ROWS_MUTATORS, error);
}

char *analysis_summarise(const char *folder, const char *baseline, Error *error) {
  ResultFolders folders = {};
  Summary summary = {};
  Document document = {};
  char *text = nullptr;
  if (result_folders_find(folder, &folders, error) &&
      summarise_side(&folders, SIDE_NONE, baseline, &summary, error) &&
      summary_write_csv(&summary, folder, error)) {
    summary_tables(&summary, &document);
    text = document_render(&document, false, error);
  }
  document_free(&document);
  summary_free(&summary);
  result_folders_free(&folders);
  return text;
}

static char *judge(const Summary *base, const Summary *new, const CompareOptions *options,
                   bool *failed, Error *error) {
  Comparison comparison;
  bool ok = comparison_compute(base, new, options, &comparison, error);
  /* A shard may get no case; a whole run with nothing to judge must not pass. */
  if (ok && comparison.count == 0 && !new->run.folders[0]->shard_count)
    ok = error_set(error, "%s: has no cases to compare%s%s", new->run.folders[0]->path,
                   base == new ? " with " : "", base == new ? new->baseline : "");
  char *text = ok ? comparison_render(&comparison, error) : nullptr;
  *failed = comparison.failed;
  comparison_free(&comparison);
  return text;
}

static char *judge_sides(const ResultFolders *base_folders, const ResultFolders *new_folders,
                         const CompareOptions *options, bool *failed, Error *error) {
  bool together = base_folders == new_folders;
  Summary base = {}, new = {};
  char *text = nullptr;
  if (summarise_side(base_folders, together ? SIDE_BASE : SIDE_NONE, "", &base, error) &&
      summarise_side(new_folders, together ? SIDE_NEW : SIDE_NONE, "", &new, error))
    text = judge(&base, &new, options, failed, error);
  summary_free(&base);
  summary_free(&new);
  return text;
}

char *analysis_compare(const char *base_folder, const char *new_folder,
                       const CompareOptions *options, bool *failed, Error *error) {
  ResultFolders base = {}, new = {};
  char *text = nullptr;
  if (result_folders_find(base_folder, &base, error) &&
      result_folders_find(new_folder, &new, error))
    text = judge_sides(&base, &new, options, failed, error);
  result_folders_free(&base);
  result_folders_free(&new);
  return text;
}

char *analysis_compare_baseline(const char *folder, const char *baseline,
                                const CompareOptions *options, bool *failed, Error *error) {
  ResultFolders folders = {};
  Summary summary = {};
  char *text = nullptr;
  if (result_folders_find(folder, &folders, error)) {
    bool has_sides = folders.count > 1 && folders.items[0].side;
    if (!baseline && (has_sides || !*result_folder_fact(&folders.items[0], "baseline")))
      text = judge_sides(&folders, &folders, options, failed, error);
    else if (summarise_side(&folders, has_sides ? SIDE_NEW : SIDE_NONE, baseline, &summary, error))
      text = judge(&summary, &summary, options, failed, error);
  }
  summary_free(&summary);
  result_folders_free(&folders);
  return text;
}
