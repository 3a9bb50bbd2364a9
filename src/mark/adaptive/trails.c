#include "mark/adaptive/trails.h"

#include "mark/adaptive/lanes.h"

static const char gear[] = "trails";

enum {
  /* Stretches that a scout takes at a time: 4 KiB. */
  TAKEN_TOGETHER = 32,
  /* Stretches that a worker marks at a time: some 30 us. */
  CLAIMED_TOGETHER = 512,
};

static size_t stretches_taken(const Trails *trails) {
  return MIN(atomic_load(&trails->taken), trails->capacity);
}

Stretch *trails_extend(Trails *trails, SpareStretches *spare, uint32_t splitter) {
  if (spare->next == spare->end) {
    if (stretches_taken(trails) == trails->capacity) return nullptr;
    size_t first = atomic_fetch_add(&trails->taken, TAKEN_TOGETHER);
    if (first >= trails->capacity) return nullptr;
    *spare =
        (SpareStretches){trails->stretches + first, trails->stretches + first + TAKEN_TOGETHER};
  }
  Stretch *stretch = spare->next++;
  for (size_t i = 0; i < STRETCH_ENTRIES; i++) stretch->granules[i] = splitter;
  return stretch;
}

void trails_give_back(Trails *trails, SpareStretches *spare) {
  while (spare->next < spare->end) trails_extend(trails, spare, 0);
}

typedef struct {
  const Trails *trails;
  const Notes *notes;
  Adaptive *adaptive;
  _Atomic size_t next_claim;
} Replay;

static bool needs_no_scan(const Notes *notes, size_t splitter) {
  Exits exits = notes->exits[splitter >> notes->block_shift];
  bool closed = exits & WHOLE_WALK && bitmap_test(notes->heap.marks, splitter);
  for (Exits rest = exits & ~WHOLE_WALK; closed && rest; rest >>= EXIT_BITS)
    closed = splitter_is_marked(notes, exit_block(rest));
  return closed;
}

static void set_bits(const Stretch *stretch, uint64_t *lane) {
#pragma GCC unroll 32
  for (size_t i = 1; i < STRETCH_ENTRIES; i++) bitmap_or(lane, stretch->granules[i]);
}

static void add_to_bins(const Stretch *stretch, const Bins *bins) {
  Binning binning = binning_begin(bins);
  for (size_t i = 1; i < STRETCH_ENTRIES; i++) binning_add(&binning, stretch->granules[i]);
  binning_end(&binning);
}

static void replay_task(void *context, unsigned member) {
  Replay *replay = context;
  if (member >= replay->adaptive->tuning.lanes) return;
  Worker *worker = &replay->adaptive->marking->workers[member];
  const Bins *bins = lane_bins(replay->adaptive, member);
  const Stretch *stretches = replay->trails->stretches;
  size_t taken = stretches_taken(replay->trails);
  worker_turn_to(worker, ACTIVITY_BUSY, gear);
  for (size_t i; (i = atomic_fetch_add(&replay->next_claim, CLAIMED_TOGETHER)) < taken;) {
    for (size_t end = MIN(i + CLAIMED_TOGETHER, taken); i < end; i++) {
      if (!needs_no_scan(replay->notes, stretches[i].granules[0])) continue;
      if (bins)
        add_to_bins(&stretches[i], bins);
      else
        set_bits(&stretches[i], replay->adaptive->lanes[member]);
    }
  }
  if (bins) bins_empty_all(bins);
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

bool trails_pay_for(const Trails *trails, const Adaptive *adaptive, size_t objects) {
  /* Reading an object again costs about as much as passing a stretch, or as this many entries. */
  enum { ENTRIES_PER_OBJECT = 4 };
  size_t stretches = stretches_taken(trails);
  return stretches > 0 &&
         objects >= stretches + trails->marked / ENTRIES_PER_OBJECT + adaptive->tuning.wide;
}

void trails_mark(Trails *trails, const Notes *notes, Adaptive *adaptive) {
  Replay replay = {trails, notes, adaptive};
  worker_turn_to(adaptive->marking->workers, ACTIVITY_BUSY, gear);
  lanes_prepare(adaptive);
  adaptive_with_team(adaptive, replay_task, &replay);
  trails->marked += lanes_blacken(adaptive, gear);
}

void trails_forget(Trails *trails, Marking *marking) {
  size_t most_taken = MAX(trails->most_taken, stretches_taken(trails));
  marking->state_bytes += (most_taken - trails->most_taken) * sizeof(Stretch);
  trails->most_taken = most_taken;
  trails->marked = 0;
  atomic_store(&trails->taken, 0);
}

bool trails_create(Trails *trails, const Adaptive *adaptive, size_t bytes, Error *error) {
  trails->capacity = bytes / sizeof(Stretch) / TAKEN_TOGETHER * TAKEN_TOGETHER;
  if (trails->capacity == 0) return true;
  trails->stretches =
      pages_map(trails->capacity * sizeof(Stretch), adaptive->marking->heap->options.pages, error);
  return trails->stretches != nullptr;
}

void trails_destroy(Trails *trails) {
  pages_unmap(trails->stretches, trails->capacity * sizeof(Stretch));
}
