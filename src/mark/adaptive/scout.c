#include "mark/adaptive/scout.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/follow.h"
#include "mark/adaptive/landmarks.h"
#include "platform/clock.h"

static const char gear[] = "scout";

enum {
  /* However long its hops take, the leader holds each worth at most this many steps. */
  STEPS_PER_HOP = 8,
  /* So few steps fit into a miss without making it longer. */
  FEW_STEPS = 4,
  /* These add a tenth to it, which pays once the list has proved to hold some 2% of the heap: two
   * objects for each block. */
  MANY_STEPS = 16,
  /* The narrowest lattice has two. */
  HOPS_PER_JOIN = 3,
  NOTE_WORDS = (sizeof(Exits) + sizeof(Arrivals)) / sizeof(uint64_t),
  /* Spreading this many blocks' notes costs about as much as marking what one splitter leads to. */
  BLOCKS_PER_SPLITTER = 128,
};

struct Scouts {
  Terrain terrain;
  Scout *scouts;
  /* The leader's own. */
  alignas(CACHE_LINE) uint64_t far_hops;
  uint64_t hopping_ns;
  size_t escort_steps; /* for the next stint */
  size_t splitters;    /* shaded by the notes since all were begun, or last spread */
  bool started, have_spread;
  alignas(CACHE_LINE) _Atomic bool out;
};

static size_t blocks_left(const Scouts *scouts) {
  size_t blocks = scouts->terrain.notes.blocks, claimed = atomic_load(&scouts->terrain.next_block);
  return blocks - MIN(claimed, blocks);
}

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
 * scouting that is left, and if the team's steps are twice as fast as its hops. So at worst it
 * doubles its time. */
static bool scouting_comes_first(const Adaptive *adaptive) {
  const Scouts *scouts = adaptive->scouts;
  const Notes *notes = &scouts->terrain.notes;
  const Tuning *tuning = &adaptive->tuning;
  uint64_t paid_steps =
      tuning->runners * MIN(scouts->hopping_ns / tuning->step_ns, STEPS_PER_HOP * scouts->far_hops);
  /* A list's entry takes some two granules. */
  return paid_steps >= 2 * scouts->far_hops &&
         paid_steps >= (blocks_left(scouts) << notes->block_shift) / 2;
}

static void let_out(Adaptive *adaptive) {
  if (atomic_load(&adaptive->scouts->out)) return;
  atomic_store(&adaptive->scouts->out, true);
  team_open(adaptive->marking->team, scout_task, adaptive);
}

static void scout_to_the_end(Adaptive *adaptive) {
  while (scout_laps(adaptive, 0)) worker_turn_to(adaptive->marking->workers, ACTIVITY_BUSY, gear);
}

static void send_scouts(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  const Notes *notes = &scouts->terrain.notes;
  if (!scouts->started) adaptive_clear(adaptive, notes->exits, notes->blocks * NOTE_WORDS, 1, 0);
  scouts->started = true;
  let_out(adaptive);
  if (scouts->hopping_ns >= scouts->far_hops * adaptive->tuning.slow_hop_ns)
    scouts->escort_steps = scouts->far_hops > 2 * notes->blocks ? MANY_STEPS : FEW_STEPS;
  if (scouting_comes_first(adaptive)) scout_to_the_end(adaptive);
}

void scouts_recall(Adaptive *adaptive) {
  if (atomic_exchange(&adaptive->scouts->out, false)) team_close(adaptive->marking->team);
}

bool scouts_have_news(const Adaptive *adaptive) {
  const Scouts *scouts = adaptive->scouts;
  size_t blocks = scouts->terrain.notes.blocks;
  return scouts->splitters > (scouts->have_spread ? blocks / BLOCKS_PER_SPLITTER : 0);
}

void scouts_report(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  Terrain *terrain = &scouts->terrain;
  /* Every walk has begun, and few steps are left. Workers that are slow to come keep theirs. */
  let_out(adaptive);
  scout_to_the_end(adaptive);
  team_close(adaptive->marking->team);
  atomic_store(&scouts->out, false);
  /* When one list has opened up, the scouts have seen the others as well. */
  size_t splitters = scouts->splitters + landmarks_spread(adaptive, &terrain->notes, gear);
  scouts->splitters = 0;
  scouts->have_spread = true;
  /* Following a list is no evidence for the other gears. */
  adaptive->hands[0].credit = 0;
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
  if (blocks_left(scouts) == 0) scouts->splitters += followed.splitters;
  /* Where paths keep joining, as in a narrow lattice, walks repeat each other and get nowhere. */
  if (followed.far_hops > followed.joins * HOPS_PER_JOIN) {
    scouts->far_hops += followed.far_hops;
    scouts->hopping_ns += clock_now() - start_ns;
    if (scouts->far_hops >= adaptive->tuning.scout_credit) send_scouts(adaptive);
  }
  return followed.done;
}

void scouts_reset(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  scouts->far_hops = scouts->hopping_ns = scouts->escort_steps = 0;
  scouts->splitters = 0;
  scouts->started = scouts->have_spread = false;
  atomic_store(&scouts->terrain.next_block, 0);
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++) scout_reset(&scouts->scouts[i]);
}

void scouts_finish(Adaptive *adaptive) {
  scouts_recall(adaptive);
  trails_forget(&adaptive->scouts->terrain.trails, adaptive->marking);
}

static size_t scratch_bytes(const Adaptive *adaptive) {
  const Notes *notes = &adaptive->scouts->terrain.notes;
  return adaptive->marking->options.threads * sizeof(Scout) +
         (notes->blocks * NOTE_WORDS + landmark_count(notes)) * sizeof(uint64_t);
}

bool scouts_create(Adaptive *adaptive, Error *error) {
  Scouts *scouts = adaptive->scouts = allocate_aligned(1, sizeof *scouts, error);
  if (!scouts) return false;
  const Heap *heap = adaptive->marking->heap;
  unsigned block_shift = adaptive->tuning.block_shift;
  Notes *notes = &scouts->terrain.notes;
  *notes = (Notes){heap_view(heap), block_shift,
                   howmany(adaptive->words[SPACE_SLOTS].end * WORD_BITS, (size_t)1 << block_shift)};
  notes->landmark_shift = (unsigned)(WORD_BITS - __builtin_clzll(notes->blocks | 1)) / 2;
  scouts->terrain.starts = heap->starts;
  scouts->scouts = adaptive_map(adaptive, scratch_bytes(adaptive), error);
  if (!scouts->scouts) return false;
  notes->exits = (Exits *)(scouts->scouts + adaptive->marking->options.threads);
  notes->links = notes->exits + notes->blocks * NOTE_WORDS;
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
