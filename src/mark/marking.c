#include "mark/marking.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "mark/termination/termination.h"
#include "platform/clock.h"

enum {
  FIRST_CAPACITY = 1 << 12,
  /* A timeline keeps this many spans of a worker's cycle; its times are complete regardless. */
  MAX_SPANS = 1 << 14,
};

typedef struct {
  unsigned worker, distance;
} Neighbour;

static int compare_neighbours(const void *left, const void *right) {
  const Neighbour *a = left, *b = right;
  return a->distance != b->distance ? (int)(a->distance - b->distance)
                                    : (int)(a->worker - b->worker);
}

static void rank_neighbours(Worker *worker, const Topology *topology, const int *cpus) {
  unsigned threads = worker->marking->options.threads;
  Neighbour others[MAX_THREADS];
  /* Counted from the worker itself, so that workers break ties differently. */
  for (unsigned i = 1; i < threads; i++)
    others[i - 1] = (Neighbour){
        i, topology_distance(topology, worker->cpu, cpus[(worker->index + i) % threads])};
  qsort(others, threads - 1, sizeof *others, compare_neighbours);
  unsigned *ranked = worker->marking->neighbours + (size_t)worker->index * threads;
  for (unsigned i = 0; i + 1 < threads; i++)
    ranked[i] = (worker->index + others[i].worker) % threads;
  worker->neighbours = ranked;
}

static bool create_workers(Marking *marking, const Topology *topology, const int *cpus,
                           Error *error) {
  unsigned threads = marking->options.threads;
  marking->workers = allocate_aligned(threads, sizeof(Worker), error);
  marking->neighbours = allocate((size_t)threads * threads, sizeof(unsigned), error);
  if (!marking->workers || !marking->neighbours) return false;
  for (unsigned i = 0; i < threads; i++) {
    Worker *worker = &marking->workers[i];
    worker->marking = marking;
    worker->index = i;
    worker->cpu = cpus[i];
    worker->node = topology_node(topology, cpus[i]);
    worker->random.state = random_mix(i);
    rank_neighbours(worker, topology, cpus);
    if (!deque_create(&worker->deque, FIRST_CAPACITY, error)) return false;
    if (!marking->options.trace) continue;
    worker->spans = allocate(MAX_SPANS, sizeof(Span), error);
    if (!worker->spans) return false;
    pages_touch(worker->spans, MAX_SPANS * sizeof(Span));
  }
  return true;
}

Marking *marking_create(Heap *heap, const Topology *topology, const MarkOptions *options,
                        unsigned first_thread, Error *error) {
  Marking *marking = allocate_aligned(1, sizeof *marking, error);
  if (!marking) return nullptr;
  marking->heap = heap;
  marking->options = *options;
  marking->usable_cpus = topology_facts(topology)->usable_cpus;
  marking->crowded = first_thread + options->threads > marking->usable_cpus;
  int cpus[MAX_THREADS] = {};
  for (unsigned i = 0; i < options->threads; i++)
    cpus[i] = topology_place(topology, options->pinning, first_thread + i);

  marking->termination_state = allocate_aligned(1, options->termination->state_bytes, error);
  if (marking->termination_state && pool_create(&marking->pool, FIRST_CAPACITY, error) &&
      create_workers(marking, topology, cpus, error))
    marking->team = team_create(topology, cpus, options->threads, marking->crowded, error);
  if (marking->team && (!options->marker->create || options->marker->create(marking, error)))
    return marking;
  marking_destroy(marking);
  return nullptr;
}

void marking_destroy(Marking *marking) {
  if (!marking) return;
  team_destroy(marking->team);
  if (marking->state) marking->options.marker->destroy(marking);
  for (unsigned i = 0; marking->workers && i < marking->options.threads; i++) {
    deque_destroy(&marking->workers[i].deque);
    free(marking->workers[i].spans);
  }
  pool_destroy(&marking->pool);
  free(marking->termination_state);
  free(marking->neighbours);
  free(marking->workers);
  free(marking);
}

static void note_gear(WorkerStats *stats, const char *gear) {
  for (size_t i = 0; i < COUNT_OF(stats->gears); i++) {
    if (!stats->gears[i]) stats->gears[i] = gear;
    if (strcmp(stats->gears[i], gear) == 0) return;
  }
}

void worker_turn_to(Worker *worker, Activity activity, const char *gear) {
  Span *span = &worker->now;
  WorkerStats *stats = &worker->stats;
  if (span->activity == activity && span->gear == gear) return;
  span->end_ns = clock_now();
  if (span->activity != ACTIVITY_IDLE) {
    stats->activity_ns[span->activity] += span->end_ns - span->start_ns;
    if (span->activity == ACTIVITY_BUSY) stats->last_busy_ns = span->end_ns;
    if (worker->spans && stats->span_count < MAX_SPANS) worker->spans[stats->span_count++] = *span;
  }
  if (gear) note_gear(stats, gear);
  stats->cpu = sched_getcpu();
  *span = (Span){activity, gear, span->end_ns};
}

void worker_shade_roots(Worker *worker) {
  const Heap *heap = worker->marking->heap;
  HeapView view = heap_view(heap);
  Slots roots = deque_push_excess(&worker->deque, (Slots){heap->roots, heap->root_count});
  for (size_t i = 0; i < roots.count; i++) {
    Object *root = roots.first[i];
    if (root && try_mark(view, root) && !is_leaf(view, root))
      deque_push(&worker->deque, gray_of(root));
  }
}

bool marking_has_work(const Marking *marking) {
  for (unsigned i = 0; i < marking->options.threads; i++)
    if (deque_size(&marking->workers[i].deque) > 0) return true;
  return pool_size(&marking->pool) > 0;
}

void worker_begin(Worker *worker) {
  worker->stats = (WorkerStats){.cpu = NO_CPU};
  worker->now = (Span){ACTIVITY_IDLE};
  memset(worker->recent, 0, sizeof worker->recent);
}

void marking_begin(Marking *marking) {
  marking->start_ns = clock_now();
  for (unsigned i = 0; i < marking->options.threads; i++) worker_begin(&marking->workers[i]);
  termination_reset(marking);
}

/* Marking ends when the first worker learns that it has. Should a faulty protocol say so while
 * another is still busy, that time counts too. */
static void total_times(Marking *marking, MarkResult *result) {
  uint64_t agreed = clock_now(), last_busy = marking->start_ns;
  for (unsigned i = 0; i < marking->options.threads; i++) {
    const WorkerStats *stats = &marking->workers[i].stats;
    if (stats->returned_ns) agreed = MIN(agreed, stats->returned_ns);
    last_busy = MAX(last_busy, stats->last_busy_ns);
  }
  result->start_ns = marking->start_ns;
  result->mark_ns = MAX(agreed, last_busy) - marking->start_ns;
  result->termination_ns = MAX(agreed, last_busy) - last_busy;
  for (unsigned i = 0; i < marking->options.threads; i++) {
    uint64_t *spent = marking->workers[i].stats.activity_ns;
    spent[ACTIVITY_STEALING] =
        MIN(spent[ACTIVITY_STEALING], result->mark_ns - spent[ACTIVITY_BUSY]);
    spent[ACTIVITY_IDLE] = result->mark_ns - spent[ACTIVITY_BUSY] - spent[ACTIVITY_STEALING];
  }
}

bool marking_end(Marking *marking, MarkResult *result, Error *error) {
  *result =
      (MarkResult){.scratch_bytes = marking->state_bytes + marking->pool.capacity * sizeof(Gray)};
  total_times(marking, result);
  bool overflowed = marking->pool.overflowed;
  for (unsigned i = 0; i < marking->options.threads; i++) {
    Worker *worker = &marking->workers[i];
    result->scanned_objects += worker->stats.scanned_objects;
    result->speculated_objects += worker->stats.speculated_objects;
    result->steals += worker->stats.steals_won;
    result->threads_used += worker->stats.cpu != NO_CPU;
    result->scratch_bytes += sizeof *worker + deque_trim(&worker->deque);
    overflowed |= worker->deque.overflowed;
  }
  if (overflowed) return error_set(error, "out of memory for the gray set");
  return !marking_has_work(marking) || error_set(error, "marking ended with gray objects left");
}

static void run_marker(void *context, unsigned index) {
  Marking *marking = context;
  Worker *worker = &marking->workers[index];
  worker_turn_to(worker, ACTIVITY_BUSY, nullptr);
  marking->options.marker->mark(worker);
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
  worker->stats.returned_ns = clock_now();
}

bool marking_run(Marking *marking, MarkResult *result, Error *error) {
  team_rest(marking->team);
  uint64_t faults = pages_fault_count(), cpu_ns = team_cpu_ns(marking->team);
  cpu_ns += clock_thread_cpu();
  marking_begin(marking);
  if (marking->options.marker->leads)
    run_marker(marking, 0);
  else
    team_run(marking->team, run_marker, marking);
  uint64_t cpu_after_ns = clock_thread_cpu();
  cpu_after_ns += team_cpu_ns(marking->team);
  faults = pages_fault_count() - faults;

  if (!marking_end(marking, result, error)) return false;
  result->cpu_ns = cpu_after_ns - cpu_ns;
  result->page_faults = faults;
  return true;
}
