#include <inttypes.h>
#include <stdio.h>

#include "base/units.h"
#include "cli/inspect.h"
#include "graph/label.h"

enum { BAR_COLUMNS = 30 };

static double percent(uint64_t part, uint64_t whole) {
  return whole ? 100.0 * (double)part / (double)whole : 0;
}

static void print_counts(const char *workload, const Graph *graph, const Anatomy *anatomy) {
  const Frontier *frontier = &anatomy->frontier;
  printf("workload         %s\n", printable_text(workload, SIZE_MAX).text);
  printf("roots            %" PRIu32, graph->roots);
  if (graph->origin.root_names[0])
    printf(" (%s)", printable_text(graph->origin.root_names, SIZE_MAX).text);
  printf("\nobjects          %" PRIu32 ", of which %" PRIu64 " live and %" PRIu64 " garbage\n",
         graph->objects, anatomy->live_objects, graph->objects - anatomy->live_objects);
  printf("references       %" PRIu64 ", of which %" PRIu64 " live\n", anatomy->references,
         anatomy->live_references);
  printf("null slots       %" PRIu64 "\n", graph->slots - anatomy->references);
  printf("weak references  %" PRIu64 " dropped\n", graph->origin.weak_references_dropped);
  printf("bytes            %s, of which %s live\n", format_bytes((double)anatomy->bytes).text,
         format_bytes((double)anatomy->live_bytes).text);
  printf("leaves           %" PRIu64 " live without slots\n", anatomy->live_leaves);
  printf("largest array    %" PRIu32 " slots\n", anatomy->largest_array_slots);
  printf("depth            %" PRIu32 "\n", frontier->depth);
  printf("widest level     %" PRIu32 ", at level %" PRIu32 "\n", frontier->widest_level_objects,
         frontier->widest_level);
  printf("widest gray set  %" PRIu32 ", depth-first on one thread\n", frontier->widest_gray_set);
}

typedef struct {
  char text[48];
} Interval;

static Interval interval(uint64_t from, uint64_t to) {
  Interval shown;
  snprintf(shown.text, sizeof shown.text, from == to ? "%" PRIu64 : "%" PRIu64 "-%" PRIu64, from,
           to);
  return shown;
}

static void print_distributions(const Anatomy *anatomy) {
  const Distribution *columns[] = {&anatomy->sizes, &anatomy->out_degrees, &anatomy->in_degrees};
  printf("\n%-22s%12s%12s%12s\n", "Live objects by", "bytes", "out-degree", "in-degree");
  for (unsigned bin = 0; bin < DISTRIBUTION_BINS; bin++) {
    if (!columns[0]->bins[bin] && !columns[1]->bins[bin] && !columns[2]->bins[bin]) continue;
    printf("  %-20s", interval(distribution_bin_from(bin), distribution_bin_to(bin)).text);
    for (size_t i = 0; i < COUNT_OF(columns); i++) printf("%12" PRIu64, columns[i]->bins[bin]);
    putchar('\n');
  }
  printf("  %-20s", "mean");
  for (size_t i = 0; i < COUNT_OF(columns); i++) printf("%12.2f", distribution_mean(columns[i]));
  printf("\n  %-20s", "maximum");
  for (size_t i = 0; i < COUNT_OF(columns); i++) printf("%12" PRIu64, columns[i]->max);
  putchar('\n');
}

static void print_reach(const Anatomy *anatomy) {
  static const struct {
    const char *name;
    unsigned last_bin;
  } rows[] = {{"under 64 B", 6},
              {"64 B to 4 KiB", 12},
              {"4 KiB to 2 MiB", 21},
              {"2 MiB or more", DISTRIBUTION_BINS - 1}};
  printf("\nHow far live references reach, with objects packed in order\n");
  unsigned bin = 0;
  for (size_t row = 0; row < COUNT_OF(rows); row++) {
    uint64_t references = 0;
    while (bin <= rows[row].last_bin) references += anatomy->reach.bins[bin++];
    printf("  %-20s%11.1f%%\n", rows[row].name, percent(references, anatomy->live_references));
  }
  printf("  %-20s%11.1f%%\n", "pointing forward",
         percent(anatomy->forward_references, anatomy->live_references));
}

static void print_frontier(const Frontier *frontier) {
  printf("\n%-22s%12s%18s\n", "Frontier by level", "objects", "width");
  for (const FrontierBand *band = frontier->bands; band < frontier->bands + frontier->band_count;
       band++) {
    printf("  %-20s%12" PRIu32 "%18s  ", interval(band->first_level, band->last_level).text,
           band->objects, interval(band->min_width, band->max_width).text);
    uint64_t columns =
        howmany((uint64_t)band->max_width * BAR_COLUMNS, frontier->widest_level_objects);
    while (columns--) putchar('#');
    putchar('\n');
  }
  printf("\nIdeal speed-up of a pointer-following marker (a model, not a measurement)\n  threads ");
  for (unsigned i = 0; i < FRONTIER_MODEL_POINTS; i++) printf("%7u", 1U << i);
  printf("\n  speed-up");
  for (unsigned i = 0; i < FRONTIER_MODEL_POINTS; i++) printf("%7.1f", frontier->ideal_speedup[i]);
  putchar('\n');
}

static void print_path(const Graph *graph, const Culprit *culprit) {
  for (uint32_t i = 0; i < culprit->steps; i++) {
    const LabelCount *step = &culprit->path[i];
    if (i == PATH_END_STEPS && culprit->omitted_objects)
      printf("         ... %" PRIu32 " more\n", culprit->omitted_objects);
    printf("    %4s %s", i ? "->" : "root", graph_printable_label(graph, step->object).text);
    if (step->count > 1) printf(" x %" PRIu32, step->count);
    putchar('\n');
  }
}

static void print_culprits(const Graph *graph, const Culprits *culprits) {
  if (culprits->chain_count) printf("\nLongest chains\n");
  for (const Culprit *chain = culprits->chains; chain < culprits->chains + culprits->chain_count;
       chain++) {
    printf("  %" PRIu32 " objects", chain->level + 1);
    for (uint32_t i = 0; i < chain->type_count; i++)
      printf("%s %" PRIu32 " %s", i ? "," : ", including", chain->types[i].count,
             graph_printable_label(graph, chain->types[i].object).text);
    putchar('\n');
    print_path(graph, chain);
  }
  if (culprits->array_count) printf("\nLargest arrays\n");
  for (const Culprit *array = culprits->arrays; array < culprits->arrays + culprits->array_count;
       array++) {
    printf("  %" PRIu32 " slots in %s\n", graph_slot_count(graph, array->object),
           graph_printable_label(graph, array->object).text);
    print_path(graph, array);
  }
}

void inspect_print_text(const char *workload, const Graph *graph, const Anatomy *anatomy) {
  print_counts(workload, graph, anatomy);
  if (!anatomy->live_objects) return;
  print_distributions(anatomy);
  if (anatomy->live_references) print_reach(anatomy);
  print_frontier(&anatomy->frontier);
  print_culprits(graph, &anatomy->culprits);
}
