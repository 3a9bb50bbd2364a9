/* The two modes that mark while mutators run: setting a World up, and its stints. */
#include <math.h>
#include <stdlib.h>

#include "base/allocate.h"
#include "collect/overhead.h"
#include "collect/record.h"
#include "collect/world.h"
#include "heap/allocator.h"

enum {
  /* The least headroom, in the allocator's grains for each mutator. With less, the memory that
   * mutators hold to allocate from would itself fill the heap. */
  LEAST_GRAINS = 16,
  DEFAULT_CYCLES = 10,
};

/* Allows for size classes, the limit above the goal, and memory in threads' caches. */
constexpr double GROWTH_SLACK = 1.4;

static double headroom_bytes(const Invocation *invocation, double live_bytes) {
  double least = (double)invocation->heap.allocator->grain_bytes * LEAST_GRAINS;
  return MAX(heap_growth.value * live_bytes, least * invocation->mutators);
}

static double growth_bytes(const Invocation *invocation, double objects, double object_bytes) {
  double kept = (double)invocation->mutators * PROGRAM_LIVE_BYTES;
  double live = object_bytes + objects * GRANULE_BYTES / 2 + kept;
  return GROWTH_SLACK * headroom_bytes(invocation, live) + kept +
         overhead_heap_bytes(invocation->program);
}

static double graph_growth_bytes(const Invocation *invocation) {
  const Graph *graph = invocation->graph;
  double bytes = 0;
  for (uint32_t i = 0; i < graph->objects; i++) bytes += graph_object_bytes(graph, i);
  return growth_bytes(invocation, graph->objects, bytes);
}

static uint32_t fixed_point(double rate) { return (uint32_t)lround(rate * RATE_ONE); }

static bool prepare_mutators(World *world, Error *error) {
  const MutatorProgram *program = world->invocation->program;
  Random seeds = {world->invocation->seed};
  for (unsigned i = 0; i < world->collector->mutator_count; i++) {
    Mutator *mutator = &world->collector->mutators[i];
    mutator->program = program;
    mutator->state.random.state = random_next(&seeds);
    mutator->state.store_rate = fixed_point(program->stores * store_rate.value);
    mutator->state.allocation_rate =
        MAX(fixed_point(program->allocations * allocation_rate.value), 1);
    if (!program->prepare(mutator))
      return error_set(error, "out of memory for a mutator's objects");
  }
  return true;
}

static void play_part(void *context, unsigned member) {
  World *world = context;
  if (member == 0)
    world_drive(world);
  else
    world_mutate(world, &world->collector->mutators[member - 1]);
}

/* The steps are those that allocate the headroom once for each cycle, whatever the barrier. */
static void run_stint(World *world, Team *threads, unsigned cycles, bool timed) {
  const Collector *collector = world->collector;
  double bytes_per_step =
      (double)CELL_BYTES * collector->mutators[0].state.allocation_rate / RATE_ONE;
  double bytes = (double)cycles * (double)collector->pacer.headroom_bytes;
  world->steps = (uint64_t)(bytes / bytes_per_step / collector->mutator_count);
  world->timed = timed;
  world->stint_cpu_ns = world_markers_cpu_ns(world);
  atomic_store(&world->finished, 0);
  atomic_store(&world->over, false);
  team_run(threads, play_part, world);
  ledger_flush(world);
}

static bool is_sound(World *world) {
  return !atomic_load(&world->wrong) && !atomic_load(&world->collector->failed);
}

static void record_work(World *world) {
  Collector *collector = world->collector;
  collector->mutators[0].work.collector_cpu_ns = world->stint_cpu_ns;
  for (unsigned i = 0; i < collector->mutator_count; i++)
    world->recorder->record(world->recorder,
                            &(Sample){SAMPLE_MUTATOR, .mutator = collector->mutators[i].work});
}

static bool run_stints(World *world, Team *threads, Error *error) {
  Collector *collector = world->collector;
  collector_colour_references(collector);
  world_collect_at_rest(world);
  double live_bytes = (double)figure_read(&collector->pacer.used_bytes);
  pacer_set_goal(&collector->pacer, (uint64_t)headroom_bytes(world->invocation, live_bytes),
                 collector->mutator_count, world->has_markers);
  if (is_sound(world)) run_stint(world, threads, 1, false);
  if (is_sound(world)) world_collect_at_rest(world);
  if (is_sound(world)) run_stint(world, threads, world->invocation->cycles, true);
  if (is_sound(world)) record_work(world);
  return !atomic_load(&collector->failed) || error_set(error, "%s", collector->failure.message);
}

/* Mutators take the first places. The calling thread goes on as the first marker, or only waits. */
static bool run_threads(World *world, unsigned first_marker, Error *error) {
  const Invocation *invocation = world->invocation;
  const Topology *topology = invocation->topology;
  int cpus[MAX_THREADS + 1] = {topology_place(topology, invocation->mark.pinning, first_marker)};
  for (unsigned i = 0; i < invocation->mutators; i++)
    cpus[i + 1] = topology_place(topology, invocation->mark.pinning, i);
  if (!topology_pin(topology, cpus[0], error)) return false;
  /* As if crowded: these threads must not spin between stints. */
  Team *threads = team_create(topology, cpus, invocation->mutators + 1, true, error);
  bool ran = threads && run_stints(world, threads, error);
  team_destroy(threads);
  return ran;
}

static bool run_world(World *world, Error *error) {
  const Invocation *invocation = world->invocation;
  const Topology *topology = invocation->topology;
  if (!topology_pin(topology, topology_place(topology, invocation->mark.pinning, 0), error) ||
      !topology_place_memory(topology, invocation->numa, error))
    return false;
  unsigned first_marker = invocation->mutators - !world->has_markers;
  uint64_t start_ns = clock_now();
  world->collector =
      collector_create(invocation, (size_t)graph_growth_bytes(invocation), first_marker, error);
  if (!world->collector) return false;
  world->build_ns = clock_now() - start_ns;
  record_huge_pages(world->recorder, world->collector->heap);

  world->safepoint.collector = world->collector;
  world->safepoint.context = world;
  world->budget_ns = (uint64_t)(pause_budget.value * 1e6);
  pthread_getcpuclockid(pthread_self(), &world->driver_clock);
  return pause_log_create(&world->ledger.pauses, error) && prepare_mutators(world, error) &&
         overhead_measure(world->collector, world->recorder, error) &&
         run_threads(world, first_marker, error);
}

static bool run_mode(const Mode *mode, Invocation invocation, Recorder *recorder, Error *error) {
  if (!mode->has_marker_threads) invocation.mark.threads = 1;
  World *world =
      mode->accepts(&invocation, error) ? allocate_aligned(1, sizeof *world, error) : nullptr;
  if (!world) return false;
  world->invocation = &invocation;
  world->recorder = recorder;
  world->mode = &mode->choice;
  world->has_markers = mode->has_marker_threads;
  bool ran = run_world(world, error);
  census_free(&world->ledger.census);
  pause_log_destroy(&world->ledger.pauses);
  collector_destroy(world->collector);
  free(world);
  return ran;
}

static bool run_incremental(const Invocation *invocation, Recorder *recorder, Error *error) {
  return run_mode(&incremental_mode, *invocation, recorder, error);
}

static bool run_concurrent(const Invocation *invocation, Recorder *recorder, Error *error) {
  return run_mode(&concurrent_mode, *invocation, recorder, error);
}

static bool accepts(const Invocation *invocation, Error *error) {
  if (invocation->mutators == 0) return error_set(error, "this mode needs at least one mutator");
  if (invocation->mutators + invocation->mark.threads > MAX_THREADS)
    return error_set(error, "%u mutators and %u markers are more than the limit of %d threads",
                     invocation->mutators, invocation->mark.threads, MAX_THREADS);
  return tracer_find(invocation->mark.marker, invocation->barrier, error) != nullptr;
}

static double memory_needed(const Invocation *invocation, double objects, double object_bytes) {
  /* The gray set may be in a deque now and in the pool later; the check has a queue. */
  double queues = 2 * objects * sizeof(Gray);
  return stw_mode.memory_needed(invocation, objects, object_bytes) + queues +
         heap_build_memory(0, growth_bytes(invocation, objects, object_bytes)) +
         overhead_other_bytes(invocation->program) + (double)invocation->mutators * HUGE_PAGE_BYTES;
}

static Parameter *const parameters[] = {&heap_growth,     &pause_budget, &parked_fraction,
                                        &overhead_blocks, &block_steps,  nullptr};

const Mode incremental_mode = {
    {"incremental", "mutators mark and sweep in bounded slices", parameters, world_counters},
    .has_mutators = true,
    .default_cycles = DEFAULT_CYCLES,
    .accepts = accepts,
    .memory_needed = memory_needed,
    .run = run_incremental,
};

const Mode concurrent_mode = {
    {"concurrent", "marker threads run beside the mutators", parameters, world_counters},
    .has_mutators = true,
    .has_marker_threads = true,
    .default_cycles = DEFAULT_CYCLES,
    .accepts = accepts,
    .memory_needed = memory_needed,
    .run = run_concurrent,
};
