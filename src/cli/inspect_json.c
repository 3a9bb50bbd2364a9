#include <stdio.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "cli/inspect.h"
#include "graph/label.h"

static void write_out(void *file, const char *text, size_t bytes) { fwrite(text, 1, bytes, file); }

static void put_string(yajl_gen json, const char *text) {
  yajl_gen_string(json, (const unsigned char *)text, strlen(text));
}

static void put_text(yajl_gen json, const char *key, Printable value) {
  put_string(json, key);
  put_string(json, value.text);
}

static void put_count(yajl_gen json, const char *key, uint64_t value) {
  put_string(json, key);
  yajl_gen_integer(json, (long long)value);
}

static void put_number(yajl_gen json, const char *key, double value) {
  put_string(json, key);
  yajl_gen_double(json, value);
}

static void open_array(yajl_gen json, const char *key) {
  put_string(json, key);
  yajl_gen_array_open(json);
}

static void put_distribution(yajl_gen json, const char *key, const Distribution *distribution) {
  put_string(json, key);
  yajl_gen_map_open(json);
  put_count(json, "min", distribution->min);
  put_number(json, "mean", distribution_mean(distribution));
  put_count(json, "max", distribution->max);
  open_array(json, "bins");
  for (unsigned bin = 0; bin < DISTRIBUTION_BINS; bin++) {
    if (!distribution->bins[bin]) continue;
    yajl_gen_map_open(json);
    put_count(json, "from", distribution_bin_from(bin));
    put_count(json, "to", distribution_bin_to(bin));
    put_count(json, "count", distribution->bins[bin]);
    yajl_gen_map_close(json);
  }
  yajl_gen_array_close(json);
  yajl_gen_map_close(json);
}

static void put_frontier(yajl_gen json, const Frontier *frontier) {
  open_array(json, "frontier");
  for (const FrontierBand *band = frontier->bands; band < frontier->bands + frontier->band_count;
       band++) {
    yajl_gen_map_open(json);
    put_count(json, "first_level", band->first_level);
    put_count(json, "last_level", band->last_level);
    put_count(json, "objects", band->objects);
    put_count(json, "min_width", band->min_width);
    put_count(json, "max_width", band->max_width);
    yajl_gen_map_close(json);
  }
  yajl_gen_array_close(json);
  open_array(json, "ideal_speedup_model");
  for (unsigned i = 0; i < FRONTIER_MODEL_POINTS; i++) {
    yajl_gen_map_open(json);
    put_count(json, "threads", 1U << i);
    put_number(json, "speedup", frontier->ideal_speedup[i]);
    yajl_gen_map_close(json);
  }
  yajl_gen_array_close(json);
}

static void put_labels(yajl_gen json, const Graph *graph, const LabelCount *labels,
                       uint32_t count) {
  for (uint32_t i = 0; i < count; i++) {
    yajl_gen_map_open(json);
    put_text(json, "name", graph_printable_label(graph, labels[i].object));
    put_count(json, "objects", labels[i].count);
    yajl_gen_map_close(json);
  }
}

static void put_path(yajl_gen json, const Graph *graph, const Culprit *culprit) {
  uint32_t first_steps = MIN(culprit->steps, PATH_END_STEPS);
  open_array(json, "path");
  put_labels(json, graph, culprit->path, first_steps);
  if (culprit->omitted_objects) {
    yajl_gen_map_open(json);
    put_string(json, "name");
    yajl_gen_null(json);
    put_count(json, "objects", culprit->omitted_objects);
    yajl_gen_map_close(json);
  }
  put_labels(json, graph, culprit->path + first_steps, culprit->steps - first_steps);
  yajl_gen_array_close(json);
}

static void put_culprits(yajl_gen json, const char *key, const Graph *graph,
                         const Culprit *culprits, uint32_t count) {
  open_array(json, key);
  for (const Culprit *culprit = culprits; culprit < culprits + count; culprit++) {
    yajl_gen_map_open(json);
    put_text(json, "name", graph_printable_label(graph, culprit->object));
    put_count(json, "level", culprit->level);
    put_count(json, "slots", graph_slot_count(graph, culprit->object));
    open_array(json, "types");
    put_labels(json, graph, culprit->types, culprit->type_count);
    yajl_gen_array_close(json);
    put_path(json, graph, culprit);
    yajl_gen_map_close(json);
  }
  yajl_gen_array_close(json);
}

static void put_counts(yajl_gen json, const Graph *graph, const Anatomy *anatomy) {
  put_count(json, "objects", graph->objects);
  put_count(json, "references", anatomy->references);
  put_count(json, "slots", graph->slots);
  put_count(json, "bytes", anatomy->bytes);
  put_count(json, "roots", graph->roots);
  put_text(json, "root_names", printable_text(graph->origin.root_names, SIZE_MAX));
  put_count(json, "live_objects", anatomy->live_objects);
  put_count(json, "live_references", anatomy->live_references);
  put_count(json, "live_bytes", anatomy->live_bytes);
  put_count(json, "live_leaves", anatomy->live_leaves);
  put_count(json, "forward_references", anatomy->forward_references);
  put_count(json, "weak_references_dropped", graph->origin.weak_references_dropped);
  put_count(json, "largest_array", anatomy->largest_array_slots);
  put_count(json, "depth", anatomy->frontier.depth);
  put_count(json, "widest_level", anatomy->frontier.widest_level_objects);
  put_count(json, "widest_gray_set", anatomy->frontier.widest_gray_set);
}

bool inspect_print_json(const char *workload, const Graph *graph, const Anatomy *anatomy,
                        Error *error) {
  yajl_gen json = yajl_gen_alloc(nullptr);
  if (!json) return error_set(error, "out of memory");
  yajl_gen_config(json, yajl_gen_beautify, 1);
  yajl_gen_config(json, yajl_gen_indent_string, "  ");
  yajl_gen_config(json, yajl_gen_print_callback, write_out, stdout);
  yajl_gen_map_open(json);
  put_text(json, "workload", printable_text(workload, SIZE_MAX));
  put_text(json, "notice", printable_text(graph->origin.notice, SIZE_MAX));
  put_counts(json, graph, anatomy);
  put_distribution(json, "sizes", &anatomy->sizes);
  put_distribution(json, "out_degrees", &anatomy->out_degrees);
  put_distribution(json, "in_degrees", &anatomy->in_degrees);
  put_distribution(json, "reach_bytes", &anatomy->reach);
  put_frontier(json, &anatomy->frontier);
  const Culprits *culprits = &anatomy->culprits;
  put_culprits(json, "longest_chains", graph, culprits->chains, culprits->chain_count);
  put_culprits(json, "largest_arrays", graph, culprits->arrays, culprits->array_count);
  yajl_gen_map_close(json);
  yajl_gen_free(json);
  return true;
}
