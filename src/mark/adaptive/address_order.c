#include "mark/adaptive/address_order.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/prefetch.h"
#include "mark/steal/steal.h"

static const char gear[] = "address-order";

enum {
  /* A neighbour is an object at most this far ahead. */
  NEIGHBOUR_BYTES = 4096,
  /* A pass over a chunk that yields fewer objects than this leaves the rest to the next round. */
  THIN_PASS = 8,
};

struct AddressOrder {
  uint64_t *lanes[MAX_LANES];
  size_t lane_words, chunks;
  bool lanes_are_shared, lanes_are_clear;
  _Atomic bool *chunk_is_held; /* its holder alone uses a chunk's marks */
  _Alignas(CACHE_LINE) _Atomic size_t next_chunk;
  _Atomic uint64_t yield; /* slots read in this round: a bound on what it left gray */
};

/* One worker in one round. */
typedef struct {
  Adaptive *adaptive;
  AddressOrder *order;
  Frontier *frontier;
  uint64_t *lane;
  uint64_t yield;
  Targets targets;
} Scan;

static size_t chunks_in(const Adaptive *adaptive, SpaceKind space) {
  return howmany(adaptive->words[space].end - adaptive->words[space].begin,
                 adaptive->tuning.chunk_words);
}

static Harvest chunk_harvest(const Adaptive *adaptive, SpaceKind space, size_t chunk) {
  size_t first = adaptive->words[space].begin + chunk * adaptive->tuning.chunk_words;
  return (Harvest){heap_view(adaptive->marking->heap), adaptive->address_order->lanes,
                   adaptive->tuning.lanes, first,
                   MIN(first + adaptive->tuning.chunk_words, adaptive->words[space].end)};
}

/* Whether each of the next objects refers to a neighbour, as in a list that was built in order. */
static bool starts_run(const Adaptive *adaptive, const Object *object) {
  HeapView heap = heap_view(adaptive->marking->heap);
  for (size_t length = 0; length < adaptive->tuning.run_length; length++) {
    uintptr_t nearest = NEIGHBOUR_BYTES;
    for (size_t i = 0; i < MIN(object->slot_count, RANGE_MIN_SLOTS); i++)
      nearest = MIN(nearest, (uintptr_t)object->slots[i] - (uintptr_t)object - 1);
    object = (const Object *)((const char *)object + nearest + 1);
    if (nearest == NEIGHBOUR_BYTES || is_leaf(heap, object)) return false;
  }
  return true;
}

bool address_order_suits(const Adaptive *adaptive, const Hand *hand, unsigned workers) {
  const Frontier *frontier = &hand->frontier;
  size_t width = frontier_size(frontier) + deque_size(&frontier->worker->deque);
  return width * workers + frontier->deferred_slots >= adaptive->tuning.wide ||
         (hand->credit >= adaptive->tuning.run_credit && frontier_size(frontier) > 0 &&
          starts_run(adaptive, *frontier->head));
}

static void record_targets(Scan *scan) {
  HeapView heap = scan->frontier->heap;
  if (likely(!scan->order->lanes_are_shared))
    scan->frontier->kernels->record(heap, &scan->targets, scan->lane);
  else
    for (size_t i = 0; i < scan->targets.count; i++)
      bitmap_claim(scan->lane, granule_of(heap, scan->targets.objects[i]));
  scan->yield += scan->targets.count;
  scan->targets.count = 0;
}

static void scan_slots(Scan *scan, Slots slots) {
  for (size_t done = 0; done < slots.count; done += RANGE_MIN_SLOTS) {
    Slots piece = {slots.first + done, MIN(slots.count - done, RANGE_MIN_SLOTS)};
    scan->frontier->kernels->gather_slots(piece, &scan->targets);
    record_targets(scan);
  }
}

static void scan_down_to(Scan *scan, size_t left) {
  Frontier *frontier = scan->frontier;
  for (frontier_settle(frontier); frontier_size(frontier) > left;) {
    if (!frontier_gather(frontier, &scan->targets))
      scan_slots(scan, frontier_take_large(frontier, scan->adaptive->tuning.piece_slots));
    frontier_settle(frontier);
    record_targets(scan);
  }
}

/* What the other gears left gray, and the large arrays that the last round came across. */
static void scan_deques(Scan *scan) {
  Worker *worker = scan->frontier->worker;
  do {
    worker_turn_to(worker, ACTIVITY_BUSY, gear);
    while (deque_size(&worker->deque) > 0) {
      Slots range = frontier_refill(scan->frontier, 2 * PREFETCH_DISTANCE,
                                    scan->adaptive->tuning.piece_slots);
      scan_slots(scan, range);
      scan_down_to(scan, PREFETCH_DISTANCE);
    }
    scan_down_to(scan, 0);
  } while (deque_size(&worker->deque) > 0 ||
           (marking_has_work(worker->marking) && steal_work(worker, PREFETCH_STEAL_MOST)));
  worker_turn_to(worker, ACTIVITY_BUSY, gear);
}

/* Scans what is gray in the chunk, and what that makes gray far enough ahead. Returns how many. */
static size_t scan_pass(Scan *scan, Harvest harvest) {
  Frontier *frontier = scan->frontier;
  size_t total = frontier_size(frontier);
  while (harvest.word < harvest.end) {
    scan_down_to(scan, PREFETCH_DISTANCE + BATCH_OBJECTS);
    size_t count = frontier->kernels->harvest(&harvest, frontier->tail, PREFETCH_DISTANCE);
    frontier->tail += count;
    total += count;
  }
  scan_down_to(scan, 0);
  return total;
}

/* Batches find only one more object of a run in each pass; a stream follows it to its end. */
static void scan_run(Scan *scan, Harvest chunk) {
  Frontier *frontier = scan->frontier;
  Stream stream = {chunk.heap, scan->adaptive->marking->heap->starts,
                   scan->lane, scan->order->lanes_are_shared,
                   chunk.word, chunk.end};
  scan_down_to(scan, 0);
  for (Object *large; (large = frontier->kernels->stream(&stream)); stream.objects--) {
    *frontier->tail++ = large;
    scan_down_to(scan, 0);
  }
  frontier->worker->stats.scanned_objects += stream.objects;
  scan->yield += stream.slots;
}

/* Passes over the chunk again while it is in cache. Returns whether it held a run, which may go on
 * in the next chunk. */
static bool scan_chunk(Scan *scan, size_t chunk) {
  Frontier *frontier = scan->frontier;
  Harvest whole = chunk_harvest(scan->adaptive, SPACE_SLOTS, chunk);
  for (bool thin = false;;) {
    Harvest rest = whole;
    frontier->tail += frontier->kernels->harvest(&rest, frontier->tail, 1);
    if (frontier_size(frontier) == 0) return false;
    if (starts_run(scan->adaptive, frontier->tail[-1])) {
      scan_run(scan, whole);
      return true;
    }
    bool last = thin;
    thin = scan_pass(scan, rest) < THIN_PASS;
    if (last && thin) return false;
  }
}

static void round_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  AddressOrder *order = adaptive->address_order;
  Scan scan = {adaptive, order, &adaptive->hands[member].frontier,
               order->lanes[member % adaptive->tuning.lanes]};
  scan_deques(&scan);
  for (size_t chunk; (chunk = atomic_fetch_add(&order->next_chunk, 1)) < order->chunks;) {
    for (bool goes_on = true; goes_on && chunk < order->chunks; chunk++) {
      if (atomic_exchange_explicit(&order->chunk_is_held[chunk], true, memory_order_acquire)) break;
      goes_on = scan_chunk(&scan, chunk);
      atomic_store_explicit(&order->chunk_is_held[chunk], false, memory_order_release);
    }
  }
  atomic_fetch_add(&order->yield, scan.yield);
  worker_turn_to(scan.frontier->worker, ACTIVITY_IDLE, NULL);
}

static void mark_leaves(Harvest chunk) {
  for (unsigned lane = 0; lane < chunk.lane_count; lane++) {
    uint64_t *restrict marks = chunk.heap.marks;
    const uint64_t *restrict found = chunk.lanes[lane];
    for (size_t group = chunk.word; group < chunk.end; group += HARVEST_WORDS)
      for (size_t i = 0; i < HARVEST_WORDS; i++) marks[group + i] |= found[group + i];
  }
}

static void queue_gray(Frontier *frontier, Harvest chunk) {
  while (chunk.word < chunk.end) {
    frontier->tail += frontier->kernels->harvest(&chunk, frontier->tail, 1);
    frontier_spill(frontier, 0);
  }
}

/* Afterwards every bit of every lane is in the marks, so the lanes can be used again as they are.
 */
static void leave_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  AddressOrder *order = adaptive->address_order;
  Frontier *frontier = &adaptive->hands[member].frontier;
  size_t chunks = order->chunks + chunks_in(adaptive, SPACE_LEAVES);
  worker_turn_to(frontier->worker, ACTIVITY_BUSY, gear);
  for (size_t chunk; (chunk = atomic_fetch_add(&order->next_chunk, 1)) < chunks;) {
    if (chunk < order->chunks)
      queue_gray(frontier, chunk_harvest(adaptive, SPACE_SLOTS, chunk));
    else
      mark_leaves(chunk_harvest(adaptive, SPACE_LEAVES, chunk - order->chunks));
  }
  worker_turn_to(frontier->worker, ACTIVITY_IDLE, NULL);
}

static void run_round(Adaptive *adaptive, Task task) {
  atomic_store(&adaptive->address_order->next_chunk, 0);
  atomic_store(&adaptive->address_order->yield, 0);
  adaptive_with_team(adaptive, task);
}

static uint64_t take_deferred_slots(Adaptive *adaptive) {
  uint64_t slots = 0;
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++) {
    slots += adaptive->hands[i].frontier.deferred_slots;
    adaptive->hands[i].frontier.deferred_slots = adaptive->hands[i].credit = 0;
  }
  return slots;
}

void address_order_mark(Adaptive *adaptive) {
  AddressOrder *order = adaptive->address_order;
  worker_turn_to(adaptive->marking->workers, ACTIVITY_BUSY, gear);
  for (SpaceKind space = 0; space < SPACES && !order->lanes_are_clear; space++) {
    WordRange words = adaptive->words[space];
    adaptive_clear(adaptive, order->lanes[0] + words.begin, words.end - words.begin,
                   adaptive->tuning.lanes, order->lane_words);
  }
  order->lanes_are_clear = true;
  take_deferred_slots(adaptive);
  do {
    run_round(adaptive, round_task);
  } while (atomic_load(&order->yield) + take_deferred_slots(adaptive) >= adaptive->tuning.wide);
  run_round(adaptive, leave_task);
}

void address_order_reset(Adaptive *adaptive) { adaptive->address_order->lanes_are_clear = false; }

static size_t lanes_bytes(const Adaptive *adaptive) {
  return adaptive->tuning.lanes * adaptive->address_order->lane_words * sizeof(uint64_t);
}

bool address_order_create(Adaptive *adaptive, Error *error) {
  AddressOrder *order = adaptive->address_order = allocate_aligned(1, sizeof *order, error);
  if (!order) return false;
  order->lane_words = adaptive->words[SPACE_LEAVES].end;
  order->chunks = chunks_in(adaptive, SPACE_SLOTS);
  order->lanes_are_shared = adaptive->tuning.lanes < adaptive->marking->options.threads;
  order->chunk_is_held = allocate(order->chunks, sizeof *order->chunk_is_held, error);
  if (order->chunk_is_held) order->lanes[0] = adaptive_map(adaptive, lanes_bytes(adaptive), error);
  if (!order->lanes[0]) return false;
  for (unsigned lane = 1; lane < adaptive->tuning.lanes; lane++)
    order->lanes[lane] = order->lanes[lane - 1] + order->lane_words;
  return true;
}

void address_order_destroy(Adaptive *adaptive) {
  AddressOrder *order = adaptive->address_order;
  if (!order) return;
  pages_unmap(order->lanes[0], lanes_bytes(adaptive));
  free(order->chunk_is_held);
  free(order);
}
