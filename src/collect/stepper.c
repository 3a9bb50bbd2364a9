#include "collect/stepper.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "collect/cycle.h"
#include "collect/pass.h"
#include "heap/allocator.h"
#include "mark/markers/markers.h"

/* A barrier's log is flushed at this length, so that saved states stay small. */
enum { LOG_ENTRIES = 32 };

/* A stretch of memory that is part of the state. */
typedef struct {
  void *start;
  size_t bytes;
} Piece;

/* The gray set is the pool, oldest first: every step ends by moving its gray objects there. */
struct Stepper {
  Topology *topology;
  Collector *collector;
  Census census;
  Piece *pieces;
  size_t piece_count, piece_capacity, state_bytes;
};

static Pool *gray_set(const Stepper *stepper) { return &stepper->collector->marking->pool; }

static Object *address_of(const Stepper *stepper, uint32_t object) {
  return object == GRAPH_NULL ? nullptr : stepper->collector->built.objects[object];
}

static uint32_t index_of(const Stepper *stepper, const Object *reference) {
  const BuiltHeap *built = &stepper->collector->built;
  for (uint32_t i = 0; i < built->object_count; i++)
    if (built->objects[i] == without_colour(reference)) return i;
  return GRAPH_NULL;
}

static bool add_piece(Stepper *stepper, void *start, size_t bytes, Error *error) {
  if (bytes == 0) return true;
  if (!array_reserve(&stepper->pieces, &stepper->piece_capacity, stepper->piece_count + 1,
                     sizeof(Piece), error))
    return false;
  stepper->pieces[stepper->piece_count++] = (Piece){start, bytes};
  stepper->state_bytes += bytes;
  return true;
}

static bool add_mutator(Stepper *stepper, Mutator *mutator, Error *error) {
  size_t log_bytes = stepper->collector->barrier->flush ? LOG_ENTRIES * sizeof(Object *) : 0;
  return add_piece(stepper, &mutator->marking, sizeof(bool), error) &&
         add_piece(stepper, &mutator->stack_scanned, sizeof(bool), error) &&
         add_piece(stepper, &mutator->agent.cache.allocates_black, sizeof(bool), error) &&
         add_piece(stepper, &mutator->logged, sizeof mutator->logged, error) &&
         add_piece(stepper, mutator->log, log_bytes, error) &&
         add_piece(stepper, mutator->state.stack, mutator->state.depth * sizeof(Slot), error);
}

/* The bitmaps and the barrier's table, as far as the space's last object. */
static bool add_side_tables(Stepper *stepper, SpaceKind space, Error *error) {
  const Collector *collector = stepper->collector;
  Heap *heap = collector->heap;
  size_t first = heap_words(heap, space).begin, words = 0;
  for (uint32_t i = 0; i < collector->built.object_count; i++) {
    const Object *object = address_of(stepper, i);
    if (is_leaf(heap_view(heap), object) != (space == SPACE_LEAVES)) continue;
    words = howmany(granule_of(heap_view(heap), object) + object->granules, WORD_BITS) - first;
  }
  size_t per_chunk = collector->barrier->table_bytes_per_chunk;
  return add_piece(stepper, heap->marks + first, words * sizeof(uint64_t), error) &&
         add_piece(stepper, heap->starts + first, words * sizeof(uint64_t), error) &&
         (!per_chunk || add_piece(stepper, collector->table + first / CHUNK_WORDS * per_chunk,
                                  howmany(words * per_chunk, CHUNK_WORDS), error));
}

static bool list_pieces(Stepper *stepper, Error *error) {
  Collector *collector = stepper->collector;
  Pool *pool = gray_set(stepper);
  size_t objects = collector->built.object_count;
  if (!array_reserve(&pool->entries, &pool->capacity, objects + 1, sizeof(Gray), error))
    return false;
  memset(pool->entries, 0, objects * sizeof(Gray));
  bool listed = add_piece(stepper, pool->entries, objects * sizeof(Gray), error) &&
                add_piece(stepper, (void *)&pool->size, sizeof pool->size, error) &&
                add_piece(stepper, &collector->good_colour, sizeof collector->good_colour, error) &&
                add_piece(stepper, collector->heap->roots,
                          collector->heap->root_count * sizeof(Slot), error) &&
                add_side_tables(stepper, SPACE_SLOTS, error) &&
                add_side_tables(stepper, SPACE_LEAVES, error);
  for (unsigned i = 0; listed && i < collector->mutator_count; i++)
    listed = add_mutator(stepper, &collector->mutators[i], error);
  for (uint32_t i = 0; listed && i < objects; i++) {
    Object *object = address_of(stepper, i);
    listed = add_piece(stepper, object->slots, object->slot_count * sizeof(Slot), error);
  }
  return listed;
}

static bool assemble(Stepper *stepper, const StepperOptions *options, Error *error) {
  const Graph *graph = options->graph;
  if (options->locals > STACK_SLOTS)
    return error_set(error, "a mutator's stack has at most %d slots", STACK_SLOTS);
  for (uint32_t i = 0; i < graph->objects; i++)
    if (graph_slot_count(graph, i) > RANGE_MIN_SLOTS)
      return error_set(error, "object %u has more than %d slots, too many to scan in one step", i,
                       RANGE_MIN_SLOTS);
  if (!(stepper->topology = topology_load(error))) return false;
  Invocation invocation = {
      graph,
      .topology = stepper->topology,
      .heap = {&bump_allocator, &small_pages},
      .mark = {&chase_lev_marker, MAX(options->workers, 1),
               (const Termination *)terminations.rows[0],
               (const StealPolicy *)steal_policies.rows[0], 0, (const Pinning *)pinnings.rows[0]},
      .barrier = options->barrier,
      .mutators = options->mutators,
  };
  Collector *collector = stepper->collector = collector_create(&invocation, 0, 0, error);
  if (!collector) return false;
  collector_colour_references(collector);
  for (unsigned i = 0; i < options->mutators; i++) {
    collector->mutators[i].state.depth = options->locals;
    collector->mutators[i].agent.buffer_entries = LOG_ENTRIES;
  }
  for (uint32_t i = graph->objects - options->unborn; i < graph->objects; i++) {
    size_t granule = granule_of(heap_view(collector->heap), address_of(stepper, i));
    collector->heap->starts[granule / WORD_BITS] &= ~bit_mask(granule);
  }
  return list_pieces(stepper, error);
}

Stepper *stepper_create(const StepperOptions *options, Error *error) {
  Stepper *stepper = allocate(1, sizeof *stepper, error);
  if (!stepper || assemble(stepper, options, error)) return stepper;
  stepper_destroy(stepper);
  return nullptr;
}

void stepper_destroy(Stepper *stepper) {
  if (!stepper) return;
  census_free(&stepper->census);
  collector_destroy(stepper->collector);
  if (stepper->topology) topology_free(stepper->topology);
  free(stepper->pieces);
  free(stepper);
}

/* Shows what the mutator shaded, and wipes what its log no longer holds. */
static void settle(Mutator *mutator) {
  agent_publish(&mutator->agent);
  memset(mutator->log + mutator->logged, 0, (LOG_ENTRIES - mutator->logged) * sizeof(Object *));
}

uint32_t stepper_load(Stepper *stepper, unsigned mutator, uint32_t source, uint32_t slot) {
  Mutator *thread = &stepper->collector->mutators[mutator];
  Object *object = address_of(stepper, source);
  Object *value = stepper->collector->barrier->access.load(thread, object, &object->slots[slot]);
  settle(thread);
  return index_of(stepper, value);
}

static void write_slot(Stepper *stepper, bool first, unsigned mutator, uint32_t source,
                       uint32_t slot, uint32_t value) {
  const Access *access = &stepper->collector->barrier->access;
  Mutator *thread = &stepper->collector->mutators[mutator];
  Object *object = address_of(stepper, source);
  (first ? access->initialise : access->store)(thread, object, &object->slots[slot],
                                               address_of(stepper, value));
  settle(thread);
}

void stepper_store(Stepper *stepper, unsigned mutator, uint32_t source, uint32_t slot,
                   uint32_t value) {
  write_slot(stepper, false, mutator, source, slot, value);
}

void stepper_initialise(Stepper *stepper, unsigned mutator, uint32_t source, uint32_t slot,
                        uint32_t value) {
  write_slot(stepper, true, mutator, source, slot, value);
}

void stepper_allocate(Stepper *stepper, unsigned mutator, uint32_t unborn) {
  Mutator *thread = &stepper->collector->mutators[mutator];
  thread->stock = &stepper->collector->built.objects[unborn];
  stepper->collector->barrier->access.allocate(thread, address_of(stepper, unborn)->slot_count);
  thread->stock = nullptr;
}

void stepper_set_local(Stepper *stepper, unsigned mutator, unsigned local, uint32_t value) {
  stepper->collector->mutators[mutator].state.stack[local] = address_of(stepper, value);
}

static void run_pass(Stepper *stepper, PassKind kind) {
  pass_open(stepper->collector, kind);
  pass_run(stepper->collector);
}

void stepper_start(Stepper *stepper) {
  run_pass(stepper, PASS_CLEAR);
  cycle_prepare(stepper->collector);
  cycle_start(stepper->collector);
}

uint32_t stepper_scan(Stepper *stepper) {
  Pool *pool = gray_set(stepper);
  size_t left = pool_size(pool);
  if (left-- == 0) return GRAPH_NULL;
  Gray oldest = pool->entries[0];
  memmove(pool->entries, pool->entries + 1, left * sizeof(Gray));
  pool->entries[left] = 0;
  atomic_store(&pool->size, left);

  Worker *worker = &stepper->collector->marking->workers[0];
  deque_push(&worker->deque, oldest);
  cycle_drain(worker, 1);
  /* The drain keeps the first object that it shades in hand, and so pushes it last. */
  for (Gray gray = deque_pop(&worker->deque); gray; gray = deque_steal(&worker->deque))
    pool_put(pool, &gray, 1);
  return index_of(stepper, gray_address(oldest));
}

void stepper_handshake(Stepper *stepper, unsigned mutator) {
  cycle_handshake(&stepper->collector->mutators[mutator]);
  settle(&stepper->collector->mutators[mutator]);
}

void stepper_preclean(Stepper *stepper) {
  if (stepper->collector->barrier->rescan) run_pass(stepper, PASS_RESCAN);
}

void stepper_remark(Stepper *stepper) {
  cycle_remark(stepper->collector);
  for (unsigned i = 0; i < stepper->collector->mutator_count; i++)
    settle(&stepper->collector->mutators[i]);
}

void stepper_end(Stepper *stepper) { cycle_end(stepper->collector); }

void stepper_sweep(Stepper *stepper) { run_pass(stepper, PASS_SWEEP); }

/* 0 past the newest entry. */
static Gray deque_entry(const Stepper *stepper, unsigned worker, size_t position) {
  const Deque *deque = &stepper->collector->marking->workers[worker].deque;
  if (position >= deque_size(deque)) return 0;
  const DequeBuffer *buffer = deque->buffer;
  return buffer->entries[(deque->top + position) & buffer->mask];
}

uint32_t stepper_deque(const Stepper *stepper, unsigned worker, size_t position) {
  Gray gray = deque_entry(stepper, worker, position);
  return gray ? index_of(stepper, gray_address(gray)) : GRAPH_NULL;
}

Shade stepper_shade(const Stepper *stepper, uint32_t object) {
  const Heap *heap = stepper->collector->heap;
  const Object *address = address_of(stepper, object);
  if (!bitmap_test(heap->starts, granule_of(heap_view(heap), address))) return SHADE_ABSENT;
  if (!is_marked(heap_view(heap), address)) return SHADE_WHITE;
  for (size_t i = 0; i < pool_size(gray_set(stepper)); i++)
    if (gray_set(stepper)->entries[i] == gray_of(address)) return SHADE_GRAY;
  for (unsigned worker = 0; worker < stepper->collector->marking->options.threads; worker++)
    for (size_t i = 0; deque_entry(stepper, worker, i); i++)
      if (deque_entry(stepper, worker, i) == gray_of(address)) return SHADE_GRAY;
  return SHADE_BLACK;
}

uint32_t stepper_gray(const Stepper *stepper, size_t position) {
  const Pool *pool = gray_set(stepper);
  if (position >= pool_size(pool)) return GRAPH_NULL;
  return index_of(stepper, gray_address(pool->entries[position]));
}

uint32_t stepper_peek(const Stepper *stepper, uint32_t source, uint32_t slot) {
  return index_of(stepper, address_of(stepper, source)->slots[slot]);
}

uint32_t stepper_local(const Stepper *stepper, unsigned mutator, unsigned local) {
  return index_of(stepper, stepper->collector->mutators[mutator].state.stack[local]);
}

bool stepper_is_logged(const Stepper *stepper, uint32_t object) {
  for (unsigned i = 0; i < stepper->collector->mutator_count; i++) {
    const Mutator *mutator = &stepper->collector->mutators[i];
    for (size_t entry = 0; entry < mutator->logged; entry++)
      if (mutator->log[entry] == address_of(stepper, object)) return true;
  }
  return false;
}

bool stepper_is_dirty(const Stepper *stepper, uint32_t source, uint32_t slot) {
  const Collector *collector = stepper->collector;
  size_t granule =
      granule_of(heap_view(collector->heap), &address_of(stepper, source)->slots[slot]);
  return collector->barrier->rescan && collector->table[granule * GRANULE_BYTES / CARD_BYTES];
}

const Collector *stepper_collector(const Stepper *stepper) { return stepper->collector; }

bool stepper_census(Stepper *stepper, CensusCounts *counts, Error *error) {
  bool taken = census_take(&stepper->census, stepper->collector, error);
  *counts = stepper->census.counts;
  return taken;
}

bool stepper_reached(const Stepper *stepper, uint32_t object) {
  return census_reached(&stepper->census, stepper->collector->heap, address_of(stepper, object));
}

size_t stepper_state_bytes(const Stepper *stepper) { return stepper->state_bytes; }

void stepper_save(const Stepper *stepper, void *state) {
  for (size_t i = 0; i < stepper->piece_count; i++)
    state = mempcpy(state, stepper->pieces[i].start, stepper->pieces[i].bytes);
}

void stepper_restore(Stepper *stepper, const void *state) {
  const char *next = state;
  for (size_t i = 0; i < stepper->piece_count; next += stepper->pieces[i++].bytes)
    memcpy(stepper->pieces[i].start, next, stepper->pieces[i].bytes);
  collector_set_colour(stepper->collector, stepper->collector->good_colour);
}
