#include "mark/adaptive/address_order.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/chunk_scan.h"
#include "mark/adaptive/lanes.h"
#include "mark/adaptive/relay.h"
#include "mark/adaptive/run.h"

struct AddressOrder {
  size_t chunks;
  _Atomic bool *chunk_is_held; /* its holder alone uses a chunk's marks */
  alignas(CACHE_LINE) _Atomic size_t next_chunk;
  _Atomic uint64_t yield;
  /* Where a long run was set down for a relay, or 0; and, by whoever did so, the lane it is in. */
  _Atomic size_t run_chunk;
  uint64_t *run_lane;
};

/* A guess at the slots of a gray object. It is the least of a few, since a round that one large
 * object has called for would not pay. */
static size_t slots_each(const Frontier *frontier) {
  enum { SAMPLE = 8 };
  if (frontier_size(frontier) < SAMPLE) return 1;
  size_t least = SIZE_MAX;
  for (size_t i = 0; i < SAMPLE; i++) least = MIN(least, frontier->head[i]->slot_count);
  return least;
}

bool address_order_suits(const Adaptive *adaptive, const Hand *hand, unsigned workers) {
  const Frontier *frontier = &hand->frontier;
  size_t width = frontier_width(frontier) * workers;
  return width * slots_each(frontier) + frontier->deferred_slots >= adaptive->tuning.wide ||
         (hand->credit >= adaptive->tuning.run_credit && run_pays(adaptive, frontier, width));
}

/* A relay needs idle workers, and enough heap ahead to pay for merging its bitmaps. */
static bool set_down_for_relay(const Scan *scan, size_t chunk) {
  AddressOrder *order = scan->adaptive->address_order;
  size_t none = 0;
  if (relay_legs(scan->adaptive) < 2 || atomic_load(&order->next_chunk) < order->chunks ||
      order->chunks - chunk <= order->chunks / 8 ||
      !atomic_compare_exchange_strong(&order->run_chunk, &none, chunk))
    return false;
  order->run_lane = scan->lane.bits;
  return true;
}

/* Follows a run into the next chunks, which may have had their turn in this round already. */
static void scan_from(Scan *scan, size_t first) {
  AddressOrder *order = scan->adaptive->address_order;
  bool goes_on = true;
  for (size_t chunk = first; goes_on && chunk < order->chunks; chunk++) {
    /* Another part of the same run was set down here. */
    if (chunk > first && chunk == atomic_load(&order->run_chunk)) return;
    if (chunk - first >= scan->adaptive->tuning.relay_after && set_down_for_relay(scan, chunk))
      return;
    if (atomic_exchange_explicit(&order->chunk_is_held[chunk], true, memory_order_acquire)) return;
    goes_on = scan_chunk(scan, chunk);
    atomic_store_explicit(&order->chunk_is_held[chunk], false, memory_order_release);
  }
}

static void round_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  AddressOrder *order = adaptive->address_order;
  Frontier *frontier = &adaptive->hands[member].frontier;
  Scan scan = {adaptive,
               frontier,
               {frontier->heap, adaptive->lanes[member % adaptive->tuning.lanes],
                lane_bins(adaptive, member)}};
  scan_deques(&scan);
  for (size_t chunk; (chunk = atomic_fetch_add(&order->next_chunk, 1)) < order->chunks;)
    scan_from(&scan, chunk);
  if (scan.lane.bins) bins_empty_all(scan.lane.bins);
  atomic_fetch_add(&order->yield, scan.lane.slots);
  worker_turn_to(frontier->worker, ACTIVITY_IDLE, nullptr);
}

static void queue_gray(const Kernels *kernels, Frontier *frontier, Harvest chunk) {
  while (chunk.word < chunk.end) {
    frontier->tail += kernels->harvest(&chunk, frontier->tail, 1);
    frontier_spill(frontier, 0);
  }
}

static void mark_leaves(const Kernels *kernels, Harvest chunk) {
  for (unsigned lane = 0; lane < chunk.lane_count; lane++)
    kernels->merge(&chunk, chunk.heap.marks, chunk.lanes[lane]);
}

/* Afterwards every bit of every lane is in the marks, so the lanes can be reused as they are. */
static void leave_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  AddressOrder *order = adaptive->address_order;
  Frontier *frontier = &adaptive->hands[member].frontier;
  worker_turn_to(frontier->worker, ACTIVITY_BUSY, address_order_gear);
  for (Harvest chunk; chunk_claim(adaptive, &order->next_chunk, &chunk);) {
    if (chunk_has_slots(adaptive, &chunk))
      queue_gray(adaptive->kernels, frontier, chunk);
    else
      mark_leaves(adaptive->kernels, chunk);
  }
  worker_turn_to(frontier->worker, ACTIVITY_IDLE, nullptr);
}

static void run_round(Adaptive *adaptive, Task task) {
  AddressOrder *order = adaptive->address_order;
  atomic_store(&order->next_chunk, 0);
  atomic_store(&order->yield, 0);
  atomic_store(&order->run_chunk, 0);
  adaptive_with_team(adaptive, task, adaptive);
}

static uint64_t take_deferred_slots(Adaptive *adaptive) {
  uint64_t slots = 0;
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++) {
    slots += adaptive->hands[i].frontier.deferred_slots;
    adaptive->hands[i].frontier.deferred_slots = adaptive->hands[i].credit = 0;
  }
  return slots;
}

/* Returns a bound on the work that it left. */
static uint64_t scan_round(Adaptive *adaptive) {
  AddressOrder *order = adaptive->address_order;
  run_round(adaptive, round_task);
  uint64_t yield = atomic_load(&order->yield) + take_deferred_slots(adaptive);
  size_t run_chunk = atomic_load(&order->run_chunk);
  return run_chunk ? yield + relay_run(adaptive, run_chunk, order->run_lane) : yield;
}

void address_order_mark(Adaptive *adaptive) {
  worker_turn_to(adaptive->marking->workers, ACTIVITY_BUSY, address_order_gear);
  lanes_prepare(adaptive);
  take_deferred_slots(adaptive);
  while (scan_round(adaptive) >= adaptive->tuning.wide) continue;
  run_round(adaptive, leave_task);
}

bool address_order_create(Adaptive *adaptive, Error *error) {
  AddressOrder *order = adaptive->address_order = allocate_aligned(1, sizeof *order, error);
  if (!order) return false;
  order->chunks = chunks_in(adaptive, SPACE_SLOTS);
  order->chunk_is_held = allocate(order->chunks, sizeof *order->chunk_is_held, error);
  return order->chunk_is_held != nullptr;
}

void address_order_destroy(Adaptive *adaptive) {
  AddressOrder *order = adaptive->address_order;
  if (!order) return;
  free(order->chunk_is_held);
  free(order);
}
