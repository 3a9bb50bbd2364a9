#include "collect/overhead.h"

#include "collect/journal.h"

enum {
  /* A block in which the thread lost its CPU for longer than this is run again, on both sides. */
  INTERRUPTION_NS = 5000,
  MOST_ATTEMPTS = 4,
  /* The most loads and stores in any program's step, store or allocation. */
  TOUCHES_PER_ACTION = 5,
};

typedef struct {
  Collector *collector;
  Mutator *mutator;
  Journal journal;
  ProgramState start;
  bool marking;
} Trial;

typedef struct {
  uint64_t wall_ns, cpu_ns;
  Operations operations;
} Timing;

/* The parked marker has scanned a fixed share of the objects, chosen by address. */
static bool is_parked_black(const Trial *trial, const Object *object) {
  Random random = {granule_of(trial->mutator->agent.heap, object)};
  return random_fraction(&random) < parked_fraction.value;
}

/* Also whitens the object's neighbours. */
static void whiten(const Trial *trial, Object *object) {
  const Collector *collector = trial->collector;
  size_t granule = granule_of(trial->mutator->agent.heap, object);
  collector->heap->marks[granule / WORD_BITS] = 0;
  size_t bytes = collector->barrier->table_bytes_per_chunk;
  if (bytes) collector->table[granule * GRANULE_BYTES * bytes / CHUNK_BYTES] = 0;
}

static void park(const Trial *trial, Object *object) {
  const Collector *collector = trial->collector;
  if (!is_parked_black(trial, object)) return;
  try_mark_alone(trial->mutator->agent.heap, object);
  if (collector->barrier->before_scan)
    collector->barrier->before_scan(&trial->mutator->guest, object);
}

static void for_each_object(const Trial *trial, void (*visit)(const Trial *, Object *)) {
  const Journal *journal = &trial->journal;
  for (const Touch *touch = journal->touches; touch < journal->touches + journal->count; touch++) {
    if (touch->source) visit(trial, touch->source);
    if (touch->before) visit(trial, touch->before);
    if (touch->after) visit(trial, touch->after);
  }
}

/* Puts back all that the block changed. Slots not yet reached have the bad colour. */
static void undo(Trial *trial, bool coloured) {
  Mutator *mutator = trial->mutator;
  const Journal *journal = &trial->journal;
  if (trial->marking) {
    for_each_object(trial, whiten);
    for_each_object(trial, park);
  }
  for (size_t i = journal->count; i-- > 0;) {
    const Touch *touch = &journal->touches[i];
    bool stale = trial->marking && touch->source && !is_parked_black(trial, touch->source);
    uintptr_t colour = stale ? mutator->bad_colour : mutator->good_colour;
    *touch->slot = with_colour(touch->before, coloured ? colour : 0);
  }
  mutator->state = trial->start;
  mutator->logged = mutator->agent.gray_count = 0;
  atomic_store(&trial->collector->marking->pool.size, 0);
}

static Timing replay(Trial *trial, bool with_barrier) {
  Mutator *mutator = trial->mutator;
  const Barrier *barrier = trial->collector->barrier;
  MutatorLoop run = with_barrier ? barrier->run : mutator->program->run_plain;
  undo(trial, with_barrier && barrier->read_slot);
  mutator->operations = (Operations){};
  mutator->stock = trial->journal.stock;
  uint64_t cpu_ns = clock_thread_cpu(), wall_ns = clock_now();
  run(mutator, (size_t)block_steps.value);
  wall_ns = clock_now() - wall_ns;
  cpu_ns = clock_thread_cpu() - cpu_ns;
  mutator->stock = nullptr;
  return (Timing){wall_ns, cpu_ns, mutator->operations};
}

static bool was_interrupted(Timing timing) {
  return timing.wall_ns > timing.cpu_ns + INTERRUPTION_NS;
}

static bool same_operations(Operations a, Operations b) {
  return a.loads == b.loads && a.stores == b.stores && a.allocations == b.allocations;
}

static void add(Timing *total, Timing timing) {
  total->wall_ns += timing.wall_ns;
  total->cpu_ns += timing.cpu_ns;
  total->operations.loads += timing.operations.loads;
  total->operations.stores += timing.operations.stores;
  total->operations.allocations += timing.operations.allocations;
  total->operations.slow_paths += timing.operations.slow_paths;
}

/* `totals` is indexed by whether the barrier was on. */
static bool time_block(Trial *trial, bool barrier_first, Timing totals[2], Error *error) {
  Mutator *mutator = trial->mutator;
  Timing timings[2];
  for (unsigned attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    /* New steps at each attempt, since the processor would learn the old ones' branches. */
    trial->start.random.state = random_next(&mutator->state.random);
    mutator->state = trial->start;
    if (!journal_rehearse(&trial->journal, mutator, (size_t)block_steps.value, error)) return false;
    for (unsigned turn = 0; turn < 2; turn++) {
      bool with_barrier = turn != barrier_first;
      timings[with_barrier] = replay(trial, with_barrier);
    }
    undo(trial, false);
    if (!was_interrupted(timings[0]) && !was_interrupted(timings[1])) break;
  }
  add(&totals[0], timings[0]);
  add(&totals[1], timings[1]);
  return same_operations(timings[0].operations, timings[1].operations) ||
         error_set(error, "the mutator did not repeat its operations under the barrier");
}

static bool time_phase(Trial *trial, MutatorPhase phase, Recorder *recorder, Error *error) {
  Mutator *mutator = trial->mutator;
  mutator->marking = mutator->agent.cache.allocates_black = trial->marking = phase == PHASE_MARKING;
  Timing warm_up[2] = {}, totals[2] = {};
  if (!time_block(trial, true, warm_up, error)) return false;
  uint64_t start_ns = clock_now();
  /* Each pair of blocks has both orders; a coin says which comes first. */
  Random coin = mutator->state.random;
  bool barrier_first = false;
  for (unsigned block = 0; block < overhead_blocks.value; block++) {
    barrier_first = block % 2 ? !barrier_first : random_next(&coin) & 1;
    if (!time_block(trial, barrier_first, totals, error)) return false;
  }
  MutatorSample sample = mutator_sample(mutator->index, phase, totals[1].operations);
  sample.start_ns = start_ns;
  sample.wall_ns = totals[1].wall_ns;
  sample.cpu_ns = totals[1].cpu_ns;
  sample.baseline_ns = totals[0].wall_ns;
  recorder->record(recorder, &(Sample){SAMPLE_MUTATOR, .mutator = sample});
  return true;
}

bool overhead_measure(Collector *collector, Recorder *recorder, Error *error) {
  if (overhead_blocks.value == 0) return true;
  Mutator *mutator = &collector->mutators[0];
  Trial trial = {collector, mutator, .start = mutator->state};
  Random seed = mutator->state.random;
  mutator->credit_bytes = INT64_MAX;
  if (collector->barrier->read_slot) collector_set_colour(collector, COLOUR_EVEN);
  bool measured = time_phase(&trial, PHASE_IDLE, recorder, error) &&
                  time_phase(&trial, PHASE_MARKING, recorder, error);
  mutator->marking = mutator->agent.cache.allocates_black = false;
  mutator->state.random = seed;
  journal_free(&trial.journal);
  return measured;
}

double overhead_heap_bytes(const MutatorProgram *program) {
  return block_steps.value * program->allocations * allocation_rate.value * CELL_BYTES;
}

double overhead_other_bytes(const MutatorProgram *program) {
  double actions =
      1 + program->stores * store_rate.value + program->allocations * allocation_rate.value;
  return block_steps.value * actions * TOUCHES_PER_ACTION * sizeof(Touch);
}
