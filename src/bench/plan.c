#include "bench/plan.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/axes.h"
#include "bench/product.h"
#include "bench/shard.h"
#include "bench/source.h"

typedef struct {
  Plan *plan;
  const Section *command_line;
  Settings loose; /* the command line's workloads that are not suites */
  bool loose_taken;
  const Topology *topology;
  const Observer *observer;
  Error *error;
} Planner;

static int compare_names(const void *source, const void *other) {
  return strcmp(((const Source *)source)->name, ((const Source *)other)->name);
}

static int compare_keys(const void *key, const void *other) { return strcmp(key, other); }

/* The one Source of this name, which takes over `fresh` or frees it. */
static Source *intern_source(Plan *plan, Source *fresh, Error *error) {
  Source **found = nullptr;
  if (array_reserve(&plan->sources, &plan->source_capacity, plan->source_count + 1,
                    sizeof(Source *), error))
    found = tsearch(fresh, &plan->sources_by_name, compare_names);
  if (found && *found == fresh) {
    fresh->order = plan->source_count;
    return plan->sources[plan->source_count++] = fresh;
  }
  bool same = found && source_equals(*found, fresh);
  if (!found) error_set(error, "out of memory");
  if (found && !same)
    error_set(error, "'%s' names two files, or one with two sets of roots; use two names",
              fresh->name);
  source_free(fresh);
  return same ? *found : nullptr;
}

/* Where sections overlap, the first to name a case decides how it is run. */
static bool add_case(Plan *plan, Case item, Error *error) {
  bool named = case_name(&item, error);
  bool is_new = named && !tfind(item.key, &plan->cases_by_key, compare_keys);
  if (is_new && case_list_add(&plan->cases, &item, error))
    return tsearch(item.key, &plan->cases_by_key, compare_keys) ||
           error_set(error, "out of memory");
  free(item.key);
  free(item.parameters);
  return named && !is_new;
}

static bool add_source_cases(Plan *plan, Source *source, const Workload *workload,
                             const CaseList *product, Error *error) {
  for (size_t i = 0; i < product->count; i++) {
    Case item = product->items[i];
    item.source = source;
    item.objects = workload->objects;
    item.graph_bytes = workload->graph_bytes;
    item.object_bytes = workload->object_bytes;
    if (workload->layout) item.axis[COLUMN_LAYOUT].row = &workload->layout->choice;
    if (!workload->is_file) item.axis[COLUMN_COPIES] = (AxisValue){.number = 1};
    if (!add_case(plan, item, error)) return false;
  }
  return true;
}

static bool add_workload(Plan *plan, const Setting *typed, const Setting *roots,
                         const CaseList *product, Error *error) {
  WorkloadList list = {};
  bool added = workload_expand(typed->value, &list, error);
  for (size_t i = 0; added && i < list.count; i++) {
    Source *source =
        source_create(&list.items[i], typed->key, roots ? roots->value : nullptr, error);
    added = source && (source = intern_source(plan, source, error)) &&
            add_source_cases(plan, source, &list.items[i], product, error);
  }
  workload_list_free(&list);
  return added || (*typed->origin && setting_blame(typed, error));
}

static bool add_product(Planner *planner, const Settings *defaults, const Settings *workloads) {
  Plan *plan = planner->plan;
  Settings settings = planner->command_line->settings;
  settings.defaults = defaults;
  CaseList product = {};
  bool added = product_expand(&settings, planner->topology, &plan->own_peers, planner->observer,
                              &product, planner->error);
  for (size_t i = 0; added && i < workloads->count; i++)
    added = add_workload(plan, &workloads->items[i], settings_find(&settings, "root"), &product,
                         planner->error);
  case_list_free(&product);
  return added;
}

/* A section with no workload takes the suite's, or else the command line's. */
static bool add_suite(Planner *planner, const Suite *suite) {
  const Section *top = &suite->sections[0];
  const Settings *inherited = top->workloads.count ? &top->workloads : &planner->loose;
  bool inherits = false;
  for (const Section *section = top + 1; section < top + suite->count; section++) {
    const Settings *workloads = section->workloads.count ? &section->workloads : inherited;
    if (!workloads->count)
      return error_set(planner->error,
                       "%s: section %td has no workload; add `workload = ...`, or name one beside "
                       "the suite",
                       suite->path, section - top);
    inherits |= workloads == inherited;
    if (!add_product(planner, &section->settings, workloads)) return false;
  }
  planner->loose_taken |= inherits && inherited == &planner->loose;
  if (suite->count == 1 && !inherited->count)
    return error_set(planner->error, "%s: no workload; add `workload = ...`, or name one beside it",
                     suite->path);
  return inherits || !top->workloads.count || add_product(planner, &top->settings, &top->workloads);
}

static bool take_argument(Planner *planner, const char *argument) {
  Plan *plan = planner->plan;
  char *path;
  if (!suite_locate(argument, &path, planner->error)) return false;
  if (!path) return settings_add(&planner->loose, argument, argument, "", planner->error);
  bool read = array_reserve(&plan->suites, &plan->suite_capacity, plan->suite_count + 1,
                            sizeof(Suite), planner->error);
  if (read) read = suite_read(path, &plan->suites[plan->suite_count++], planner->error);
  free(path);
  return read;
}

static bool take_arguments(Planner *planner) {
  const Settings *arguments = &planner->command_line->workloads;
  for (size_t i = 0; i < arguments->count; i++)
    if (!take_argument(planner, arguments->items[i].value)) return false;
  return arguments->count || take_argument(planner, "workloads/quick.ini");
}

static const Settings *suite_defaults(const Plan *plan, size_t index) {
  return index < plan->suite_count ? &plan->suites[index].sections[0].settings : nullptr;
}

/* The first suite speaks for the whole run, so a later one may only agree with it. */
static bool check_suites_agree(const Planner *planner, const Settings *whole_run) {
  for (size_t i = 1; i < planner->plan->suite_count; i++)
    for (const Option *option = options; option < options + option_count; option++) {
      const Setting *own = settings_find(suite_defaults(planner->plan, i), option->name);
      const Setting *first = settings_find(whole_run, option->name);
      if (option->whole_run && own && (!first || strcmp(first->value, own->value) != 0) &&
          !settings_find(&planner->command_line->settings, option->name))
        return error_set(planner->error, "%s: differs from the first suite; settle it with --%s",
                         own->origin, option->name);
    }
  return true;
}

static bool add_all_cases(Planner *planner) {
  const Plan *plan = planner->plan;
  for (size_t i = 0; i < plan->suite_count; i++)
    if (!add_suite(planner, &plan->suites[i])) return false;
  return planner->loose_taken || !planner->loose.count ||
         add_product(planner, suite_defaults(plan, 0), &planner->loose);
}

static bool is_used(const Plan *plan, const char *key) {
  if (option_find(key) && strcmp(key, "root") != 0) return true;
  for (const Case *item = plan->cases.items; item < plan->cases.items + plan->cases.count; item++) {
    if (strcmp(key, "root") == 0 && item->source->roots) return true;
    if (strcmp(key, "layout") == 0 && item->source->names_layout) continue;
    for (const Axis *axis = axes; axis < axes + axis_count; axis++)
      if (item->axis[axis->column].applies && strcmp(axis_name(axis), key) == 0) return true;
    for (unsigned i = 0; i < item->given_count; i++)
      if (strcmp(item->given[i].parameter->name, key) == 0) return true;
  }
  return false;
}

static void notice_unused_options(const Planner *planner) {
  const Settings *typed = &planner->command_line->settings;
  for (size_t i = 0; i < typed->count; i++)
    if (!is_used(planner->plan, typed->items[i].key))
      planner->observer->notice("%s applies to none of these cases", typed->items[i].origin);
}

static int compare_sizes(size_t left, size_t right) { return (left > right) - (left < right); }

static int compare_cases(const void *left, const void *right) {
  const Case *item = left, *other = right;
  int order = compare_sizes(item->source->order, other->source->order);
  if (!order)
    order = compare_sizes(item->axis[COLUMN_COPIES].number, other->axis[COLUMN_COPIES].number);
  if (!order)
    order = strcmp(item->axis[COLUMN_LAYOUT].row->name, other->axis[COLUMN_LAYOUT].row->name);
  return order ? order : compare_sizes(item->order, other->order);
}

static bool fill_plan(Planner *planner) {
  Plan *plan = planner->plan;
  Error *error = planner->error;
  if (!take_arguments(planner)) return false;
  Settings whole_run = planner->command_line->settings;
  whole_run.defaults = suite_defaults(plan, 0);
  if (!check_suites_agree(planner, &whole_run) ||
      !run_options_parse(&whole_run, &plan->options, error) || !add_all_cases(planner) ||
      !baseline_parse(settings_find(&whole_run, "baseline"), &plan->cases, &plan->baseline, error))
    return false;
  notice_unused_options(planner);
  qsort(plan->cases.items, plan->cases.count, sizeof(Case), compare_cases);
  if (!plan->options.shards) return true;
  shard_select(&plan->cases, plan->baseline.column, plan->options.shard, plan->options.shards);
  /* A shard may have got only workloads that the baseline says nothing about. */
  if (!baseline_parse(settings_find(&whole_run, "baseline"), &plan->cases, &plan->baseline, error))
    plan->baseline = (Baseline){};
  return true;
}

static void keep_node(void *) {}

bool plan_create(Plan *plan, const Section *command_line, const Topology *topology,
                 const Observer *observer, Error *error) {
  *plan = (Plan){};
  Planner planner = {plan, command_line, .topology = topology, .observer = observer,
                     .error = error};
  bool created = fill_plan(&planner);
  settings_free(&planner.loose);
  tdestroy(plan->sources_by_name, keep_node);
  tdestroy(plan->cases_by_key, keep_node);
  plan->sources_by_name = plan->cases_by_key = nullptr;
  return created;
}

void plan_free(Plan *plan) {
  case_list_free(&plan->cases);
  for (size_t i = 0; i < plan->source_count; i++) source_free(plan->sources[i]);
  for (size_t i = 0; i < plan->suite_count; i++) suite_free(&plan->suites[i]);
  free(plan->sources);
  free(plan->suites);
}

size_t plan_batch_size(const Plan *plan, size_t first) {
  const Case *items = plan->cases.items;
  size_t end = first + 1;
  while (end < plan->cases.count && case_shares_graph(&items[first], &items[end])) end++;
  return end - first;
}
