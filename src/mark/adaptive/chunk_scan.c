#include "mark/adaptive/chunk_scan.h"

#include "mark/adaptive/prefetch.h"
#include "mark/steal/steal.h"

const char address_order_gear[] = "address-order";

enum {
  /* A neighbour is an object at most this far ahead. */
  NEIGHBOUR_BYTES = 4096,
  /* A pass that reads more bitmap words than this for each object that it finds is thin. Two in a
   * row leave the rest of the chunk to the next round. */
  THIN_PASS_WORDS = 2,
  /* Listed at a time. */
  HARVEST_OBJECTS = 256,
};

static bool lanes_are_shared(const Adaptive *adaptive) {
  return adaptive->tuning.lanes < adaptive->marking->options.threads;
}

bool starts_run(const Adaptive *adaptive, const Object *object) {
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

static const Scanner *scanner_of(const Adaptive *adaptive) {
  return lanes_are_shared(adaptive) ? &shared_lane_scanner : &adaptive->kernels->scanner;
}

static void scan_slots(Scan *scan, Slots slots) {
  if (slots.count > 0) scanner_of(scan->adaptive)->slots(&scan->lane, slots);
}

static void scan_down_to(Scan *scan, size_t left) {
  Frontier *frontier = scan->frontier;
  const Scanner *scanner = scanner_of(scan->adaptive);
  for (size_t size; frontier_settle(frontier), (size = frontier_size(frontier)) > left;) {
    size_t taken = scanner->objects(&scan->lane, frontier->head, size, size - left);
    frontier->head += taken;
    frontier->fetched = MIN(frontier->fetched + taken, frontier->tail);
    frontier->worker->stats.scanned_objects += taken;
    if (taken == 0)
      scan_slots(scan, frontier_take_large(frontier, scan->adaptive->tuning.piece_slots));
  }
}

void scan_deques(Scan *scan) {
  Worker *worker = scan->frontier->worker;
  do {
    worker_turn_to(worker, ACTIVITY_BUSY, address_order_gear);
    while (deque_size(&worker->deque) > 0) {
      Slots range = frontier_refill(scan->frontier, 2 * PREFETCH_DISTANCE,
                                    scan->adaptive->tuning.piece_slots);
      scan_slots(scan, range);
      scan_down_to(scan, PREFETCH_DISTANCE);
    }
    scan_down_to(scan, 0);
  } while (deque_size(&worker->deque) > 0 ||
           (marking_has_work(worker->marking) && steal_work(worker, PREFETCH_STEAL_MOST)));
  worker_turn_to(worker, ACTIVITY_BUSY, address_order_gear);
}

/* Scans what is gray in the chunk, and what that makes gray far enough ahead. Returns how many. */
static size_t scan_pass(Scan *scan, Harvest harvest) {
  Frontier *frontier = scan->frontier;
  size_t total = frontier_size(frontier);
  while (harvest.word < harvest.end) {
    scan_down_to(scan, PREFETCH_DISTANCE);
    size_t count = scan->adaptive->kernels->harvest(&harvest, frontier->tail, HARVEST_OBJECTS);
    frontier->tail += count;
    total += count;
  }
  scan_down_to(scan, 0);
  return total;
}

/* Batches find only one more object of a run in each pass; a stream follows it to its end. */
static void scan_run(Scan *scan, Harvest chunk) {
  Frontier *frontier = scan->frontier;
  Stream stream = {chunk.heap,      scan->adaptive->marking->heap->starts,
                   scan->lane.bits, lanes_are_shared(scan->adaptive),
                   chunk.word,      chunk.end};
  scan_down_to(scan, 0);
  for (Object *large; (large = scan->adaptive->kernels->stream(&stream)); stream.objects--) {
    *frontier->tail++ = large;
    scan_down_to(scan, 0);
  }
  frontier->worker->stats.scanned_objects += stream.objects;
  scan->lane.slots += stream.slots;
}

/* Passes over the chunk again while it is in cache. */
bool scan_chunk(Scan *scan, size_t chunk) {
  Frontier *frontier = scan->frontier;
  Harvest whole = chunk_of(scan->adaptive, SPACE_SLOTS, chunk);
  for (bool thin = false;;) {
    Harvest rest = whole;
    frontier->tail += scan->adaptive->kernels->harvest(&rest, frontier->tail, 1);
    if (frontier_size(frontier) == 0) return false;
    if (starts_run(scan->adaptive, frontier->tail[-1])) {
      scan_run(scan, whole);
      return true;
    }
    bool last = thin;
    thin = scan_pass(scan, rest) * THIN_PASS_WORDS < whole.end - whole.word;
    if (last && thin) return false;
    /* Other lanes can wait for the next round: reading them takes their lines from their owners. */
    whole.lanes = &scan->lane.bits;
    whole.lane_count = 1;
  }
}
