#include "bench/axes.h"

#include "barrier/barriers.h"
#include "mutator/programs.h"

static bool marker_uses(const Case *item, unsigned use) {
  const Marker *marker = case_marker(item);
  return marker && (marker->uses & use);
}

static bool has_threads(const Case *item) {
  return case_mode(item)->has_marker_threads &&
         (case_peer(item) || marker_uses(item, USES_THREADS));
}

static bool has_termination(const Case *item) {
  return has_threads(item) && marker_uses(item, USES_TERMINATION);
}

static bool has_steal(const Case *item) {
  return has_threads(item) && marker_uses(item, USES_STEAL);
}

static bool has_mutators(const Case *item) { return case_mode(item)->has_mutators; }
static bool has_prefetch(const Case *item) { return marker_uses(item, USES_PREFETCH); }
static bool has_own_heap(const Case *item) { return case_marker(item); }

const Axis axes[] = {
    {COLUMN_LAYOUT, "The order of objects, for a file or a shape that names none", {&layouts}},
    {COLUMN_COPIES, "Copies of a file's graph in one heap", {0}, 1, GRAPH_MAX_OBJECTS, 1},
    {COLUMN_MODE, "When marking runs", {&modes}},
    {COLUMN_MARKER, "Markers, and peers to race", {&markers, &peers}},
    {COLUMN_BARRIER,
     "What keeps marking right beside mutators",
     {&barriers},
     .applies = has_mutators},
    {COLUMN_MUTATOR,
     "The program that runs beside the collector",
     {&mutator_programs},
     .applies = has_mutators},
    {COLUMN_MUTATORS, "Mutator threads", {0}, 1, MAX_THREADS - 1, 1, has_mutators},
    {COLUMN_THREADS,
     "Marker threads: a list, a range such as 1..8, or `all` for the usable CPUs less the "
     "mutators' (default: 1, 2, 4 and so on up to all)",
     {0},
     1,
     MAX_THREADS,
     1,
     has_threads},
    {COLUMN_TERMINATION,
     "How workers agree that marking is over",
     {&terminations},
     .applies = has_termination},
    {COLUMN_STEAL, "Whom an idle worker steals from", {&steal_policies}, .applies = has_steal},
    {COLUMN_PREFETCH,
     "Prefetch distance; 0 is off",
     {0},
     0,
     MAX_PREFETCH,
     DEFAULT_PREFETCH,
     has_prefetch},
    {COLUMN_PIN, "Where threads go", {&pinnings}},
    {COLUMN_NUMA, "Where memory goes", {&numa_policies}},
    {COLUMN_PAGES, "The heap's page size", {&page_sizes}},
    {COLUMN_ALLOCATOR, "What allocates the objects", {&allocators}, .applies = has_own_heap},
};

const size_t axis_count = COUNT_OF(axes);

const Choice *axis_row(const Axis *axis, size_t index) {
  for (size_t i = 0; i < COUNT_OF(axis->tables) && axis->tables[i]; i++)
    for (const Choice *const *row = axis->tables[i]->rows; *row; row++)
      if (index-- == 0) return *row;
  return nullptr;
}

Parameter *axes_parameter(size_t index) {
  for (const Axis *axis = axes; axis < axes + axis_count; axis++) {
    const Choice *row;
    for (size_t i = 0; (row = axis_row(axis, i)); i++)
      for (Parameter *const *parameter = row->parameters; parameter && *parameter; parameter++)
        if (index-- == 0) return *parameter;
  }
  return nullptr;
}
