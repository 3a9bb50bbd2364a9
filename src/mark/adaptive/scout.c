#include "mark/adaptive/scout.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/follow.h"
#include "mark/adaptive/walk.h"
#include "platform/clock.h"

static const char gear[] = "scout";

enum {
  /* A scout's step costs 1/40 to 1/12 of a far hop. When the others have not taken this many for
   * each of its own hops, the leader does, so what it wastes is less than what it marks. */
  STEPS_PER_HOP = 8,
  /* The narrowest lattice has two. */
  HOPS_PER_JOIN = 3,
  NOTE_WORDS = (sizeof(Exits) + sizeof(Arrivals)) / sizeof(uint64_t),
  /* Looking at this many blocks' notes costs less than marking what one splitter leads to. */
  BLOCKS_PER_SPLITTER = 128,
};

struct Scouts {
  Terrain terrain;
  Scout *scouts;
  /* The leader's own. */
  alignas(CACHE_LINE) uint64_t far_hops;
  uint64_t hopping_ns;
  bool started;
  alignas(CACHE_LINE) _Atomic bool out;
  _Atomic uint64_t steps;
};

/* Returns whether there may be more to scout. */
static bool scout_laps(Adaptive *adaptive, unsigned member) {
  enum { LAPS = 8 };
  Scouts *scouts = adaptive->scouts;
  Worker *worker = &adaptive->marking->workers[member];
  size_t steps = 0;
  for (unsigned lap = 0; lap < LAPS; lap++)
    steps += scout_lap(&scouts->terrain, &scouts->scouts[member]);
  worker->stats.speculated_objects += steps;
  atomic_fetch_add_explicit(&scouts->steps, steps, memory_order_relaxed);
  return steps > 0;
}

static void scout_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  Worker *worker = &adaptive->marking->workers[member];
  worker_turn_to(worker, ACTIVITY_BUSY, gear);
  while (atomic_load_explicit(&adaptive->scouts->out, memory_order_relaxed) &&
         scout_laps(adaptive, member))
    continue;
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

/* `spared_hops` are those that the notes have just saved: the leader puts as much back in. */
static void send_scouts(Adaptive *adaptive, uint64_t spared_hops) {
  Scouts *scouts = adaptive->scouts;
  const Notes *notes = &scouts->terrain.notes;
  if (!scouts->started) adaptive_clear(adaptive, notes->exits, notes->blocks * NOTE_WORDS, 1, 0);
  scouts->started = true;
  if (!atomic_load(&scouts->out)) {
    atomic_store(&scouts->out, true);
    team_open(adaptive->marking->team, scout_task, adaptive);
  }
  if (scouts->hopping_ns < scouts->far_hops * adaptive->tuning.slow_hop_ns) return;
  uint64_t owed = STEPS_PER_HOP * (scouts->far_hops - adaptive->tuning.scout_credit);
  uint64_t taken = atomic_load_explicit(&scouts->steps, memory_order_relaxed);
  owed = MAX(owed, taken + STEPS_PER_HOP * spared_hops);
  while (atomic_load_explicit(&scouts->steps, memory_order_relaxed) < owed) {
    worker_turn_to(adaptive->marking->workers, ACTIVITY_BUSY, gear);
    if (!scout_laps(adaptive, 0)) break;
  }
}

void scouts_recall(Adaptive *adaptive) {
  if (atomic_exchange(&adaptive->scouts->out, false)) team_close(adaptive->marking->team);
}

/* Every walk has begun, and few steps are left. Workers that are slow to come keep theirs. */
static void finish_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  Worker *worker = &adaptive->marking->workers[member];
  worker_turn_to(worker, ACTIVITY_BUSY, gear);
  while (scout_laps(adaptive, member)) continue;
  if (member > 0) worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

/* After real marking has reached `splitters` more by the notes. */
static void use_trails(Adaptive *adaptive, size_t splitters) {
  Scouts *scouts = adaptive->scouts;
  Terrain *terrain = &scouts->terrain;
  if (splitters * BLOCKS_PER_SPLITTER < terrain->notes.blocks ||
      atomic_load(&terrain->next_block) < terrain->notes.blocks)
    return;
  scouts_recall(adaptive);
  adaptive_with_team(adaptive, finish_task, adaptive);
  /* When one list has opened up, the scouts have seen the others as well. */
  splitters += shade_all_exits(&terrain->notes, &adaptive->hands[0].frontier);
  if (!trails_pay_for(&terrain->trails, adaptive, splitters << terrain->notes.block_shift)) return;
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++)
    trails_give_back(&terrain->trails, &scouts->scouts[i].spare);
  trails_mark(&terrain->trails, &terrain->notes, adaptive);
}

size_t scouts_follow(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  const Notes *notes = &scouts->terrain.notes;
  uint64_t start_ns = clock_now();
  Followed followed =
      follow(&adaptive->hands[0].frontier, &adaptive->tuning, scouts->started ? notes : nullptr);
  /* Where paths keep joining, as in a narrow lattice, walks repeat each other and get nowhere. */
  if (followed.far_hops > followed.joins * HOPS_PER_JOIN) {
    scouts->far_hops += followed.far_hops;
    scouts->hopping_ns += clock_now() - start_ns;
    if (scouts->far_hops >= adaptive->tuning.scout_credit)
      send_scouts(adaptive, followed.splitters << notes->block_shift);
  }
  if (followed.splitters > 0) use_trails(adaptive, followed.splitters);
  return followed.done;
}

void scouts_reset(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  scouts->far_hops = scouts->hopping_ns = 0;
  scouts->started = false;
  atomic_store(&scouts->terrain.next_block, 0);
  atomic_store(&scouts->steps, 0);
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++) scout_reset(&scouts->scouts[i]);
}

void scouts_finish(Adaptive *adaptive) {
  scouts_recall(adaptive);
  trails_forget(&adaptive->scouts->terrain.trails, adaptive->marking);
}

static size_t scratch_bytes(const Adaptive *adaptive) {
  return adaptive->marking->options.threads * sizeof(Scout) +
         adaptive->scouts->terrain.notes.blocks * NOTE_WORDS * sizeof(uint64_t);
}

bool scouts_create(Adaptive *adaptive, Error *error) {
  Scouts *scouts = adaptive->scouts = allocate_aligned(1, sizeof *scouts, error);
  if (!scouts) return false;
  const Heap *heap = adaptive->marking->heap;
  unsigned block_shift = adaptive->tuning.block_shift;
  Notes *notes = &scouts->terrain.notes;
  *notes = (Notes){heap_view(heap), block_shift,
                   howmany(adaptive->words[SPACE_SLOTS].end * WORD_BITS, (size_t)1 << block_shift)};
  scouts->terrain.starts = heap->starts;
  scouts->scouts = adaptive_map(adaptive, scratch_bytes(adaptive), error);
  if (!scouts->scouts) return false;
  notes->exits = (Exits *)(scouts->scouts + adaptive->marking->options.threads);
  if (adaptive_bitmap_words(adaptive) * WORD_BITS > UINT32_MAX) return true;
  notes->arrivals = (Arrivals *)(notes->exits + notes->blocks);
  return trails_create(&scouts->terrain.trails, adaptive, adaptive->tuning.trail_bytes, error);
}

void scouts_destroy(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  if (!scouts) return;
  trails_destroy(&scouts->terrain.trails);
  pages_unmap(scouts->scouts, scratch_bytes(adaptive));
  free(scouts);
}
