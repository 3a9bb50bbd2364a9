#include "mark/adaptive/chunk_scan.h"

#include "mark/adaptive/lanes.h"
#include "mark/adaptive/prefetch.h"
#include "mark/adaptive/run.h"
#include "mark/adaptive/scattered.h"
#include "mark/steal/steal.h"

const char address_order_gear[] = "address-order";

enum {
  /* A pass that reads more bitmap words than this for each object that it finds is thin. Two in a
   * row leave the rest of the chunk to the next round. */
  THIN_PASS_WORDS = 2,
  /* Beyond this many slots of an array, the hardware prefetcher has caught up. */
  ARRAY_START_SLOTS = 1024,
  /* Listed at a time. */
  HARVEST_OBJECTS = 256,
  /* Slots between two looks at whether targets are scattered; a look costs 1% of that. */
  SAMPLE_EVERY = 1 << 14,
};

static const Scanner *scanner_of(const Scan *scan) {
  if (lanes_are_shared(scan->adaptive)) return &shared_lane_scanner;
  if (!scan->scattered) return &scan->adaptive->kernels->scanner;
  return scan->lane.bins ? &binning_scanner : &scan->adaptive->kernels->for_scattered;
}

static bool sample_is_due(Scan *scan) {
  if (scan->lane.slots < scan->next_sample || lanes_are_shared(scan->adaptive)) return false;
  scan->next_sample = scan->lane.slots + SAMPLE_EVERY;
  return true;
}

static void sample_frontier(Scan *scan) {
  const Frontier *frontier = scan->frontier;
  Object *targets[SCATTER_SAMPLE];
  size_t count = 0;
  for (Object **gray = frontier->head; gray < frontier->tail && count < SCATTER_SAMPLE; gray++)
    for (size_t i = 0; i < (*gray)->slot_count && count < SCATTER_SAMPLE; i++)
      targets[count++] = (*gray)->slots[i];
  scan->scattered =
      are_scattered(*frontier->head, (Slots){targets, count}, scan->adaptive->tuning.bin_shift);
}

static void scan_slots(Scan *scan, Slots slots) {
  if (slots.count == 0) return;
  if (sample_is_due(scan))
    scan->scattered = are_scattered(slots.first, slots, scan->adaptive->tuning.bin_shift);
  scanner_of(scan)->slots(&scan->lane, slots);
}

/* Whoever looks for gray objects in the chunk next must see those that this worker has found. */
static void show_binned(const Scan *scan, Harvest chunk) {
  if (scan->lane.bins) bins_empty(scan->lane.bins, chunk.word * WORD_BITS);
}

static void scan_down_to(Scan *scan, size_t left) {
  Frontier *frontier = scan->frontier;
  for (size_t size; frontier_settle(frontier), (size = frontier_size(frontier)) > left;) {
    if (sample_is_due(scan)) sample_frontier(scan);
    /* Repeating the last object spares the scanner a bound on how far it looks ahead. */
    Object *last = frontier->tail[-1];
    for (size_t i = 0; i + left < PREFETCH_DISTANCE; i++) frontier->tail[i] = last;
    size_t taken = scanner_of(scan)->objects(&scan->lane, frontier->head, size - left);
    frontier->head += taken;
    frontier->fetched = MIN(frontier->fetched + taken, frontier->tail);
    frontier->worker->stats.scanned_objects += taken;
    if (taken > 0) continue;
    if (size > 1) prefetch_slots(frontier->head[1], LINE_SLOTS, ARRAY_START_SLOTS);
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
  for (;; stream.objects--) {
    scan_down_to(scan, 0);
    show_binned(scan, chunk);
    Object *large = scan->adaptive->kernels->stream(&stream);
    if (!large) break;
    *frontier->tail++ = large;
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
    show_binned(scan, whole);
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
