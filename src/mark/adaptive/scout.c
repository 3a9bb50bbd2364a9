#include "mark/adaptive/scout.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/follow.h"
#include "mark/adaptive/walk.h"
#include "platform/clock.h"

static const char gear[] = "scout";

enum {
  /* However long its hops take, the leader holds each worth at most this many steps. */
  STEPS_PER_HOP = 8,
  /* This many steps fit into a miss without making it longer. Twice as many add a tenth, which pays
   * once the list has proved to hold two objects for each block: some 2% of the heap. */
  STEPS_PER_MISS = 8,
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
  size_t escort_steps; /* for the next stint */
  bool started;
  alignas(CACHE_LINE) _Atomic bool out;
};

/* Returns whether there may be more to scout. */
static bool scout_laps(Adaptive *adaptive, unsigned member) {
  enum { LAPS = 8 };
  Scouts *scouts = adaptive->scouts;
  Worker *worker = &adaptive->marking->workers[member];
  size_t steps = 0;
  for (unsigned lap = 0; lap < LAPS; lap++)
    steps += scout_walk(&scouts->terrain, &scouts->scouts[member], WALKS);
  worker->stats.speculated_objects += steps;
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

/* Whether the leader should drop everything else: once its hops have cost as much as all the
 * scouting that is left, and if that is the faster way through a list. So at worst it doubles its
 * time. */
static bool scouting_comes_first(const Adaptive *adaptive) {
  const Scouts *scouts = adaptive->scouts;
  const Notes *notes = &scouts->terrain.notes;
  const Tuning *tuning = &adaptive->tuning;
  uint64_t paid_steps =
      tuning->runners * MIN(scouts->hopping_ns / tuning->step_ns, STEPS_PER_HOP * scouts->far_hops);
  size_t blocks_left = notes->blocks - MIN(atomic_load(&scouts->terrain.next_block), notes->blocks);
  /* A list's entry takes some two granules. */
  return paid_steps >= 2 * scouts->far_hops &&
         paid_steps >= (blocks_left << notes->block_shift) / 2;
}

static void send_scouts(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  const Notes *notes = &scouts->terrain.notes;
  if (!scouts->started) adaptive_clear(adaptive, notes->exits, notes->blocks * NOTE_WORDS, 1, 0);
  scouts->started = true;
  if (!atomic_load(&scouts->out)) {
    atomic_store(&scouts->out, true);
    team_open(adaptive->marking->team, scout_task, adaptive);
  }
  if (scouts->hopping_ns >= scouts->far_hops * adaptive->tuning.slow_hop_ns)
    scouts->escort_steps = (size_t)STEPS_PER_MISS << (scouts->far_hops > 2 * notes->blocks);
  if (!scouting_comes_first(adaptive)) return;
  while (scout_laps(adaptive, 0)) worker_turn_to(adaptive->marking->workers, ACTIVITY_BUSY, gear);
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
  Frontier *frontier = &adaptive->hands[0].frontier;
  uint64_t start_ns = clock_now();
  Escort escort = {scouts->started ? &scouts->terrain : nullptr, scouts->scouts,
                   scouts->escort_steps};
  Followed followed = follow(frontier, &adaptive->tuning, escort);
  frontier->worker->stats.speculated_objects += followed.steps;
  scouts->escort_steps = 0;
  /* Where paths keep joining, as in a narrow lattice, walks repeat each other and get nowhere. */
  if (followed.far_hops > followed.joins * HOPS_PER_JOIN) {
    scouts->far_hops += followed.far_hops;
    scouts->hopping_ns += clock_now() - start_ns;
    if (scouts->far_hops >= adaptive->tuning.scout_credit) send_scouts(adaptive);
  }
  if (followed.splitters > 0) use_trails(adaptive, followed.splitters);
  return followed.done;
}

void scouts_reset(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  scouts->far_hops = scouts->hopping_ns = scouts->escort_steps = 0;
  scouts->started = false;
  atomic_store(&scouts->terrain.next_block, 0);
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
