#include "mark/adaptive/scout.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "platform/clock.h"

static const char gear[] = "scout";

enum {
  /* As many as a core can have misses outstanding. */
  WALKS = 96,
  /* A walk looks at this many slots of an object, and keeps this many side branches for later. */
  WALK_SLOTS = 8,
  WALK_BRANCHES = 5,
  /* A walk is given up at this many times the usual distance between splitters. */
  WALK_PATIENCE = 16,
  CLAIM_BLOCKS = 64,
  /* A hop this long is a cache miss that no hardware prefetcher foresees. */
  FAR_BYTES = 2048,
  /* A scout's step costs about 1/40 of a far hop. When the others have not taken this many for each
   * of its own hops, the leader does, so at worst it wastes a sixth of its time. */
  STEPS_PER_HOP = 8,
};

typedef struct {
  const Object *object, *came_from;
} Step;

/* The blocks of up to two splitters, each plus one, in the halves of a word. */
typedef uint64_t Exits;

typedef struct {
  Step next, branches[WALK_BRANCHES];
  uint32_t branch_count, steps_left;
  size_t block;
  Exits exits;
} Walk;

typedef struct {
  alignas(CACHE_LINE) Walk walks[WALKS];
  size_t walk_count, next_block, end_block;
} Scout;

struct Scouts {
  HeapView heap;
  const uint64_t *starts;
  unsigned block_shift;
  size_t blocks;
  Exits *exits; /* by block; relaxed, since a word is a fact about a heap that stands still */
  Scout *scouts;
  /* The leader's own. */
  alignas(CACHE_LINE) uint64_t far_hops;
  uint64_t hopping_ns;
  bool started;
  alignas(CACHE_LINE) _Atomic bool out;
  _Atomic size_t next_block;
  _Atomic uint64_t steps;
};

/* Its place in the block is scattered, so that no regular layout can avoid every splitter. */
static inline size_t splitter_granule(unsigned block_shift, size_t block) {
  return block << block_shift | (block * 0x9e3779b97f4a7c15) >> (64 - block_shift);
}

static inline bool is_splitter(unsigned block_shift, size_t granule) {
  return granule == splitter_granule(block_shift, granule >> block_shift);
}

static bool walk_start(Scouts *scouts, Scout *scout, Walk *walk) {
  for (;;) {
    if (scout->next_block == scout->end_block) {
      if (atomic_load(&scouts->next_block) >= scouts->blocks) return false;
      size_t claimed = atomic_fetch_add(&scouts->next_block, CLAIM_BLOCKS);
      scout->next_block = MIN(claimed, scouts->blocks);
      scout->end_block = MIN(scout->next_block + CLAIM_BLOCKS, scouts->blocks);
      continue;
    }
    size_t block = scout->next_block++, granule = splitter_granule(scouts->block_shift, block);
    if (!bitmap_test(scouts->starts, granule) || bitmap_test(scouts->heap.marks, granule)) continue;
    *walk = (Walk){{object_at(scouts->heap, granule)},
                   .steps_left = WALK_PATIENCE << scouts->block_shift,
                   .block = block};
    return true;
  }
}

/* Reads one object, and returns whether the walk goes on. */
ALWAYS_INLINE bool walk_step(HeapView heap, unsigned block_shift, Walk *walk) {
  Step here = walk->next;
  const Object *next = nullptr;
  for (size_t i = 0, count = MIN(here.object->slot_count, WALK_SLOTS); i < count; i++) {
    const Object *target = here.object->slots[i];
    if (!target || target == here.came_from || is_leaf(heap, target)) continue;
    size_t granule = granule_of(heap, target);
    if (unlikely(is_splitter(block_shift, granule))) {
      walk->exits = walk->exits << 32 | ((granule >> block_shift) + 1);
    } else if (likely(!next) || is_marked(heap, next)) {
      /* At a fork, marked objects are no way on: they are the classes that everything refers to. */
      next = target;
    } else if (!is_marked(heap, target)) {
      if (walk->branch_count == WALK_BRANCHES) return false;
      walk->branches[walk->branch_count++] = (Step){target, here.object};
    }
  }
  if (likely(next))
    walk->next = (Step){next, here.object};
  else if (walk->branch_count > 0)
    walk->next = walk->branches[--walk->branch_count];
  else
    return false;
  return --walk->steps_left > 0 && walk->exits >> 32 == 0;
}

/* Advances every walk by a step. Returns how many that were: 0 when nothing is left to scout. */
static size_t scout_lap(Scouts *scouts, Scout *scout) {
  HeapView heap = scouts->heap;
  unsigned block_shift = scouts->block_shift;
  while (scout->walk_count < WALKS && walk_start(scouts, scout, &scout->walks[scout->walk_count]))
    scout->walk_count++;
  size_t steps = scout->walk_count;
  for (Walk *walk = scout->walks + steps; walk-- > scout->walks;) {
    if (unlikely(!walk_step(heap, block_shift, walk))) {
      word_store(&scouts->exits[walk->block], walk->exits);
      if (!walk_start(scouts, scout, walk)) *walk = scout->walks[--scout->walk_count];
    }
    __builtin_prefetch(walk->next.object);
  }
  return steps;
}

/* Returns whether there may be more to scout. */
static bool scout_laps(Adaptive *adaptive, unsigned member) {
  enum { LAPS = 8 };
  Scouts *scouts = adaptive->scouts;
  Worker *worker = &adaptive->marking->workers[member];
  size_t steps = 0;
  for (unsigned lap = 0; lap < LAPS; lap++) steps += scout_lap(scouts, &scouts->scouts[member]);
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
  if (!scouts->started) adaptive_clear(adaptive, scouts->exits, scouts->blocks, 1, 0);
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

/* Shades every splitter that this one leads to, through any number of others. Returns how
 * many those are. */
static size_t shade_exits(const Scouts *scouts, Frontier *frontier, size_t block) {
  HeapView heap = frontier->heap;
  Object **first = frontier->tail;
  for (Object **next = first; frontier_size(frontier) < frontier->limit;) {
    for (Exits exits = word_load(&scouts->exits[block]); exits; exits >>= 32) {
      size_t granule = splitter_granule(scouts->block_shift, (uint32_t)exits - 1);
      if (bitmap_set(heap.marks, granule)) *frontier->tail++ = object_at(heap, granule);
    }
    if (next == frontier->tail) break;
    block = granule_of(heap, *next++) >> scouts->block_shift;
  }
  return (size_t)(frontier->tail - first);
}

size_t scouts_follow(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  Frontier *frontier = &adaptive->hands[0].frontier;
  HeapView heap = frontier->heap;
  size_t done = 0, scanned = 0, far_hops = 0, splitters = 0;
  uint64_t start_ns = clock_now();
  /* No target waits for its mark: the next miss starts on the guess that it is white. */
  for (; done < adaptive->tuning.stint && frontier_size(frontier) - 1 < 2 * adaptive->tuning.narrow;
       scanned++) {
    const Object *object = *frontier->head;
    if (object->slot_count > RANGE_MIN_SLOTS) break;
    frontier->head++;
    done += 1 + object->slot_count;
    for (size_t i = 0; i < object->slot_count; i++) {
      Object *target = object->slots[i];
      if (!target || !bitmap_set(heap.marks, granule_of(heap, target)) || is_leaf(heap, target))
        continue;
      *frontier->tail++ = target;
      far_hops += (uintptr_t)target - (uintptr_t)object + FAR_BYTES > (uintptr_t)2 * FAR_BYTES;
    }
    size_t granule = granule_of(heap, object);
    if (scouts->started && unlikely(is_splitter(scouts->block_shift, granule)))
      splitters += shade_exits(scouts, frontier, granule >> scouts->block_shift);
    frontier_settle(frontier);
  }
  frontier->worker->stats.scanned_objects += scanned;
  scouts->far_hops += far_hops;
  if (far_hops > 0) scouts->hopping_ns += clock_now() - start_ns;
  if (far_hops > 0 && scouts->far_hops >= adaptive->tuning.scout_credit)
    send_scouts(adaptive, splitters << scouts->block_shift);
  return done;
}

void scouts_reset(Adaptive *adaptive) {
  Scouts *scouts = adaptive->scouts;
  scouts->far_hops = scouts->hopping_ns = 0;
  scouts->started = false;
  atomic_store(&scouts->next_block, 0);
  atomic_store(&scouts->steps, 0);
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++) {
    Scout *scout = &scouts->scouts[i];
    scout->walk_count = scout->next_block = scout->end_block = 0;
  }
}

static size_t scratch_bytes(const Adaptive *adaptive) {
  return adaptive->marking->options.threads * sizeof(Scout) +
         adaptive->scouts->blocks * sizeof(Exits);
}

bool scouts_create(Adaptive *adaptive, Error *error) {
  Scouts *scouts = adaptive->scouts = allocate_aligned(1, sizeof *scouts, error);
  if (!scouts) return false;
  scouts->heap = heap_view(adaptive->marking->heap);
  scouts->starts = adaptive->marking->heap->starts;
  scouts->block_shift = adaptive->tuning.block_shift;
  scouts->blocks = adaptive->words[SPACE_SLOTS].end * WORD_BITS >> scouts->block_shift;
  scouts->scouts = adaptive_map(adaptive, scratch_bytes(adaptive), error);
  if (!scouts->scouts) return false;
  scouts->exits = (Exits *)(scouts->scouts + adaptive->marking->options.threads);
  return true;
}

void scouts_destroy(Adaptive *adaptive) {
  if (adaptive->scouts) pages_unmap(adaptive->scouts->scouts, scratch_bytes(adaptive));
  free(adaptive->scouts);
}
