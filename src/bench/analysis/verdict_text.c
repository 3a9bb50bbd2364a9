#include "bench/analysis/verdict_text.h"

#include <stdlib.h>
#include <string.h>

#include "bench/analysis/cells.h"
#include "bench/analysis/json_writer.h"

static const char *const verdict_words[VERDICT_COUNT] = {"faster", "slower", "same", "inconclusive",
                                                         "missing"};

static const char *metric_name(Figure figure) {
  return figure == FIGURE_MARK_NS      ? "mark_ns"
         : figure == FIGURE_MUTATOR_NS ? "mutator_ns"
                                       : "longest_pause_ns";
}

static const CaseData *case_of(const Judgement *item) {
  return (item->new ? item->new : item->base)->data;
}

static double value_of(const CaseSummary *side, Figure figure) {
  return side ? side->estimates[figure].value : NAN;
}

static const char *status_of(const CaseSummary *side) {
  return side ? case_data_status(side->data) : "absent";
}

static const char *flags_of(const Judgement *item) { return item->flags ? item->flags : ""; }

typedef struct {
  const char *key, *base, *new;
} Difference;

/* Facts about the occasion, and not about the machine or the build. */
static bool always_differs(const char *key) {
  static const char *const keys[] = {"command", "started",  "finished", "resumed",
                                     "shard",   "baseline", "format"};
  for (size_t i = 0; i < COUNT_OF(keys); i++)
    if (strcasecmp(key, keys[i]) == 0) return true;
  return false;
}

/* The first pair of folders that ran the same shard and disagree on this fact. */
static bool find_difference(const Comparison *comparison, const char *key, Difference *difference) {
  const RunData *base = &comparison->base->run, *new = &comparison->new->run;
  for (size_t b = 0; b < base->folder_count; b++) {
    for (size_t n = 0; n < new->folder_count; n++) {
      const ResultFolder *from = base->folders[b], *to = new->folders[n];
      if (from->shard_count == to->shard_count && from->shard != to->shard) continue;
      *difference = (Difference){key, result_folder_fact(from, key), result_folder_fact(to, key)};
      if (strcmp(difference->base, difference->new) != 0) return true;
    }
  }
  return false;
}

/* Steps through the facts of the base's first folder, then those that only the new one has. */
static bool next_difference(const Comparison *comparison, size_t *position,
                            Difference *difference) {
  const ResultFolder *base = comparison->base->run.folders[0],
                     *new = comparison->new->run.folders[0];
  while (*position < base->fact_count + new->fact_count) {
    size_t i = (*position)++;
    const MachineFact *fact =
        i < base->fact_count ? &base->facts[i] : &new->facts[i - base->fact_count];
    bool seen = (i >= base->fact_count) == (*result_folder_fact(base, fact->key) != '\0');
    if (!seen && !always_differs(fact->key) && find_difference(comparison, fact->key, difference))
      return true;
  }
  return false;
}

static Cell side_cell(const CaseSummary *side, Figure figure) {
  Cell cell = cell_duration(value_of(side, figure));
  if (!*cell.text)
    snprintf(cell.text, sizeof cell.text, "%s",
             side && side->figures.count ? "unmeasured" : status_of(side));
  return cell;
}

static void add_notes(const Comparison *comparison, Document *document) {
  char totals[256] = "";
  size_t used = 0;
  for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
    if (comparison->totals[verdict])
      used += snprintf(totals + used, sizeof totals - used, "%s%zu %s", used ? ", " : "",
                       comparison->totals[verdict], verdict_words[verdict]);
  if (comparison->mean.count)
    document_note(document, "Geometric mean over %zu case%s: %s", comparison->mean.count,
                  comparison->mean.count == 1 ? "" : "s",
                  cell_ratio(ratio_mean_estimate(&comparison->mean)).text);
  document_note(document, "Verdicts at a threshold of %g%%: %s",
                100 * comparison->options.threshold, used ? totals : "none");
  if (comparison->totals[VERDICT_INCONCLUSIVE])
    document_note(document, "More --invocations narrow the intervals that cross the threshold.");
  if (comparison->any_unpaired && comparison->base != comparison->new)
    document_note(document,
                  "The runs were not interleaved, so the machine's drift between them looks like a "
                  "change: run --against avoids that.");
  if (comparison->absent_shard)
    document_note(document, "Shard %u is missing.", comparison->absent_shard);
}

void comparison_tables(const Comparison *comparison, Document *document) {
  bool one_run = comparison->base == comparison->new;
  document_table(document, "%s%s, with intervals that hold together at 95%%",
                 one_run ? "Time over that of the baseline " : "New time over base time",
                 one_run ? comparison->new->baseline : "");
  KeyChoice keys = {.varying = 1 << KEY_MARKER | 1 << KEY_THREADS};
  bool only_marking = true;
  for (size_t i = 0; i < comparison->count; i++) {
    if (one_run) key_choice_add(&keys, comparison->items[i].base->data);
    key_choice_add(&keys, case_of(&comparison->items[i]));
    only_marking &= comparison->items[i].figure == FIGURE_MARK_NS;
  }
  for (size_t i = 0; i < comparison->count; i++) {
    const Judgement *item = &comparison->items[i];
    cells_of_case(document, &keys, case_of(item));
    document_text(document, "metric", "%s", only_marking ? "" : metric_name(item->figure));
    document_number(document, "base", "%s", side_cell(item->base, item->figure).text);
    document_number(document, "new", "%s", side_cell(item->new, item->figure).text);
    document_text(document, "ratio", "%s", cell_ratio(item->ratio).text);
    document_text(document, "verdict", "%s", verdict_words[item->verdict]);
    document_text(document, "flags", "%s", flags_of(item));
  }
  add_notes(comparison, document);

  document_table(document, "Differences in machine and build");
  Difference difference;
  for (size_t position = 0; next_difference(comparison, &position, &difference);) {
    document_row(document);
    document_text(document, "fact", "%s", difference.key);
    document_text(document, "base", "%s", difference.base);
    document_text(document, "new", "%s", difference.new);
  }
}

static void write_judgement(const Judgement *item, JsonWriter *json) {
  json_begin_object(json, nullptr);
  json_text(json, "case", case_of(item)->name);
  json_text(json, "workload", case_of(item)->keys[KEY_WORKLOAD]);
  json_text(json, "base_case", item->base ? item->base->data->name : "");
  json_text(json, "metric", metric_name(item->figure));
  json_text(json, "base_status", status_of(item->base));
  json_text(json, "new_status", status_of(item->new));
  json_number(json, "base_ns", rint(value_of(item->base, item->figure)));
  json_number(json, "new_ns", rint(value_of(item->new, item->figure)));
  column_estimate(&json->sink, "ratio", item->ratio);
  json_text(json, "verdict", verdict_words[item->verdict]);
  json_text(json, "flags", flags_of(item));
  json_end_object(json);
}

static bool write_json(const Comparison *comparison, FILE *file, Error *error) {
  JsonWriter writer, *json = &writer;
  if (!json_writer_open(json, file, true, error)) return false;
  json_begin_object(json, nullptr);
  json_boolean(json, "failed", comparison->failed);
  json_number(json, "threshold", comparison->options.threshold);
  json_number(json, "confidence", comparison->confidence);
  json_boolean(json, "paired", comparison->mean.count && !comparison->any_unpaired);
  json_number(json, "missing_shard",
              comparison->absent_shard ? (double)comparison->absent_shard : NAN);
  column_estimate(&json->sink, "geometric_mean", ratio_mean_estimate(&comparison->mean));
  json_begin_array(json, "cases");
  for (size_t i = 0; i < comparison->count; i++) write_judgement(&comparison->items[i], json);
  json_end_array(json);
  json_begin_array(json, "differences");
  Difference difference;
  for (size_t position = 0; next_difference(comparison, &position, &difference);) {
    json_begin_object(json, nullptr);
    json_text(json, "key", difference.key);
    json_text(json, "base", difference.base);
    json_text(json, "new", difference.new);
    json_end_object(json);
  }
  json_end_array(json);
  json_end_object(json);
  json_writer_close(json);
  return true;
}

char *comparison_render(const Comparison *comparison, Error *error) {
  char *text = nullptr;
  if (comparison->options.format != COMPARE_JSON) {
    Document document = {};
    comparison_tables(comparison, &document);
    text = document_render(&document, comparison->options.format == COMPARE_MARKDOWN, error);
    document_free(&document);
    return text;
  }
  size_t length;
  FILE *file = open_memstream(&text, &length);
  bool written = file && write_json(comparison, file, error);
  if (file && fclose(file) == 0 && written) return text;
  free(text);
  error_set(error, "out of memory");
  return nullptr;
}
