#include "mark/adaptive/lanes.h"

#include "mark/adaptive/chunk_scan.h"

typedef struct {
  Adaptive *adaptive;
  const char *gear;
  _Atomic size_t next_chunk, blackened[MAX_LANES];
} Pass;

void lanes_prepare(Adaptive *adaptive) {
  for (SpaceKind space = 0; space < SPACES && !adaptive->lanes_are_prepared; space++) {
    WordRange words = adaptive->words[space];
    adaptive_clear(adaptive, adaptive->lanes[0] + words.begin, words.end - words.begin,
                   adaptive->tuning.lanes, adaptive_bitmap_words(adaptive));
  }
  adaptive->lanes_are_prepared = true;
}

static void copy_task(void *context, unsigned member) {
  Pass *pass = context;
  Worker *worker = &pass->adaptive->marking->workers[member];
  worker_turn_to(worker, ACTIVITY_BUSY, pass->gear);
  for (Harvest chunk; chunk_claim(pass->adaptive, &pass->next_chunk, &chunk);)
    for (unsigned lane = 0; lane < chunk.lane_count; lane++)
      chunk_copy(&chunk, chunk.lanes[lane], chunk.heap.marks);
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

void lanes_copy_marks(Adaptive *adaptive, const char *gear) {
  adaptive_with_team(adaptive, copy_task, &(Pass){adaptive, gear});
  adaptive->lanes_are_prepared = true;
}

static void blacken_task(void *context, unsigned member) {
  Pass *pass = context;
  Adaptive *adaptive = pass->adaptive;
  Worker *worker = &adaptive->marking->workers[member];
  worker_turn_to(worker, ACTIVITY_BUSY, pass->gear);
  for (Harvest chunk; chunk_claim(adaptive, &pass->next_chunk, &chunk);) {
    for (unsigned lane = 0; lane < chunk.lane_count; lane++) {
      size_t count = adaptive->kernels->merge(&chunk, chunk.heap.marks, chunk.lanes[lane]);
      if (chunk_has_slots(adaptive, &chunk)) atomic_fetch_add(&pass->blackened[lane], count);
    }
  }
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

size_t lanes_blacken(Adaptive *adaptive, const char *gear) {
  Pass pass = {adaptive, gear};
  adaptive_with_team(adaptive, blacken_task, &pass);
  size_t total = 0;
  for (unsigned lane = 0; lane < adaptive->tuning.lanes; lane++) {
    size_t count = atomic_load(&pass.blackened[lane]);
    adaptive->marking->workers[lane].stats.scanned_objects += count;
    total += count;
  }
  return total;
}

static size_t lanes_bytes(const Adaptive *adaptive) {
  return adaptive->tuning.lanes * adaptive_bitmap_words(adaptive) * sizeof(uint64_t);
}

static bool create_bins(Adaptive *adaptive, Error *error) {
  const Tuning *tuning = &adaptive->tuning;
  if (tuning->bin_capacity == 0 || lanes_are_shared(adaptive)) return true;
  Bins bins = {
      .count = howmany(adaptive_bitmap_words(adaptive) * WORD_BITS, (size_t)1 << tuning->bin_shift),
      .capacity = tuning->bin_capacity,
      .shift = tuning->bin_shift};
  char *memory = adaptive_map(adaptive, tuning->lanes * bins_bytes(&bins), error);
  for (unsigned lane = 0; memory && lane < tuning->lanes; lane++) {
    bins.lane = adaptive->lanes[lane];
    bins_place(&bins, memory + lane * bins_bytes(&bins));
    adaptive->bins[lane] = bins;
  }
  return memory != nullptr;
}

bool lanes_create(Adaptive *adaptive, Error *error) {
  adaptive->lanes[0] = adaptive_map(adaptive, lanes_bytes(adaptive), error);
  if (!adaptive->lanes[0]) return false;
  for (unsigned lane = 1; lane < adaptive->tuning.lanes; lane++)
    adaptive->lanes[lane] = adaptive->lanes[lane - 1] + adaptive_bitmap_words(adaptive);
  return create_bins(adaptive, error);
}

void lanes_destroy(Adaptive *adaptive) {
  pages_unmap(adaptive->bins[0].bins, adaptive->tuning.lanes * bins_bytes(adaptive->bins));
  pages_unmap(adaptive->lanes[0], lanes_bytes(adaptive));
}
