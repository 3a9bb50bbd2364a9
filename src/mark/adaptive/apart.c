#include "mark/adaptive/apart.h"

#include "mark/adaptive/address_order.h"
#include "mark/adaptive/lanes.h"
#include "mark/adaptive/prefetch.h"

static const char gear[] = "apart";

enum {
  /* Parting is given up when fewer gray objects than this are kept for each that is cut off. */
  KEPT_PER_CUT = 3,
};

typedef struct {
  Adaptive *adaptive;
  _Atomic bool stop;
  alignas(CACHE_LINE) _Atomic size_t kept, cut;
} Spell;

/* Returns whether the gray object stays with the worker. */
typedef bool (*Visit)(const Adaptive *adaptive, uint64_t *lane, size_t granule);

/* During a spell, the marks hold only what was black before parting. */
static bool adopt(const Adaptive *adaptive, uint64_t *lane, size_t granule) {
  __atomic_fetch_and(&adaptive->marking->heap->marks[granule / WORD_BITS], ~bit_mask(granule),
                     __ATOMIC_RELAXED);
  bitmap_set(lane, granule);
  return true;
}

/* Between spells, the lanes hold only what is black. */
static bool release(const Adaptive *, uint64_t *lane, size_t granule) {
  lane[granule / WORD_BITS] &= ~bit_mask(granule);
  return true;
}

/* An atomic holds up all that follows it, so every line is asked for first. */
static bool fetch(const Adaptive *adaptive, uint64_t *, size_t granule) {
  __builtin_prefetch(&adaptive->marking->heap->marks[granule / WORD_BITS], 1);
  for (unsigned lane = 0; lane < adaptive->tuning.lanes; lane++)
    __builtin_prefetch(&adaptive->lanes[lane][granule / WORD_BITS]);
  return true;
}

static bool claim(const Adaptive *adaptive, uint64_t *, size_t granule) {
  for (unsigned lane = 0; lane < adaptive->tuning.lanes; lane++)
    if (bitmap_test(adaptive->lanes[lane], granule)) return false;
  return bitmap_set_atomic(adaptive->marking->heap->marks, granule);
}

ALWAYS_INLINE void visit_gray(Adaptive *adaptive, unsigned member, Visit visit) {
  Frontier *frontier = &adaptive->hands[member].frontier;
  Deque *deque = &frontier->worker->deque;
  uint64_t *lane = adaptive->lanes[member];
  Object **kept = frontier->head;
  for (Object **gray = kept; gray < frontier->tail; gray++)
    if (visit(adaptive, lane, granule_of(frontier->heap, *gray))) *kept++ = *gray;
  frontier->fetched = frontier->head;
  frontier->tail = kept;
  for (size_t left = deque_size(deque); left > 0; left--) {
    Gray gray = deque_steal(deque);
    if (gray_is_range(gray) || visit(adaptive, lane, granule_of(frontier->heap, (Object *)gray)))
      deque_push(deque, gray);
  }
}

/* The first worker to finish ends the spell for all. */
static void spell_task(void *context, unsigned member) {
  Spell *spell = context;
  Adaptive *adaptive = spell->adaptive;
  const Tuning *tuning = &adaptive->tuning;
  Hand *hand = &adaptive->hands[member];
  Frontier *frontier = &hand->frontier;
  WorkerStats *stats = &frontier->worker->stats;
  worker_turn_to(frontier->worker, ACTIVITY_BUSY, gear);
  visit_gray(adaptive, member, adopt);
  uint64_t scanned = stats->scanned_objects,
           end = scanned + tuning->spell * frontier_width(frontier);
  frontier->heap.marks = adaptive->lanes[member];
  /* Nobody steals, and what lay in the deque would be overtaken and scanned by another. */
  frontier->refill_below = frontier->limit;
  do hand->credit += prefetch_alone(frontier, tuning->stint, tuning->marks_are_cached);
  while (!atomic_load_explicit(&spell->stop, memory_order_relaxed) &&
         stats->scanned_objects < end && frontier_width(frontier) >= tuning->narrow / 2 &&
         !address_order_suits(adaptive, hand, tuning->lanes));
  atomic_store_explicit(&spell->stop, true, memory_order_relaxed);
  frontier->heap.marks = adaptive->marking->heap->marks;
  frontier->refill_below = REFILL_BELOW;
  stats->speculated_objects += stats->scanned_objects - scanned;
  stats->scanned_objects = scanned;
  visit_gray(adaptive, member, release);
  worker_turn_to(frontier->worker, ACTIVITY_IDLE, nullptr);
}

static void compare_task(void *context, unsigned member) {
  Spell *spell = context;
  Frontier *frontier = &spell->adaptive->hands[member].frontier;
  size_t before = frontier_width(frontier);
  worker_turn_to(frontier->worker, ACTIVITY_BUSY, gear);
  visit_gray(spell->adaptive, member, fetch);
  visit_gray(spell->adaptive, member, claim);
  atomic_fetch_add(&spell->kept, frontier_width(frontier));
  atomic_fetch_add(&spell->cut, before - frontier_width(frontier));
  worker_turn_to(frontier->worker, ACTIVITY_IDLE, nullptr);
}

/* Moves the giver's newest work, until either has its fair share. */
static void give(Frontier *giver, Frontier *taker, size_t fair) {
  size_t held = frontier_width(giver), had = frontier_width(taker);
  if (held <= fair || had >= fair) return;
  for (size_t left = MIN(held - fair, fair - had); left > 0; left--)
    deque_push(&taker->worker->deque, frontier_size(giver) > 0 ? gray_of(*--giver->tail)
                                                               : deque_pop(&giver->worker->deque));
}

/* Only a worker that runs short is given more: each gift is a new border between parts. */
static void even_out(Adaptive *adaptive, size_t width) {
  unsigned workers = adaptive->tuning.lanes;
  size_t fair = width / workers;
  for (unsigned i = 0; i < workers; i++) {
    Frontier *taker = &adaptive->hands[i].frontier;
    if (frontier_width(taker) > fair / 2) continue;
    for (unsigned j = 0; j < workers; j++) give(&adaptive->hands[j].frontier, taker, fair);
  }
}

/* Returns the number of gray objects, or 0 if the workers should part no longer. */
static size_t run_spell(Adaptive *adaptive) {
  Spell spell = {adaptive};
  team_run(adaptive->marking->team, spell_task, &spell);
  team_run(adaptive->marking->team, compare_task, &spell);
  size_t kept = atomic_load(&spell.kept);
  for (unsigned i = 0; i < adaptive->tuning.lanes; i++)
    if (address_order_suits(adaptive, &adaptive->hands[i], adaptive->tuning.lanes)) return 0;
  return atomic_load(&spell.cut) * KEPT_PER_CUT > kept ? 0 : kept;
}

void apart_mark(Adaptive *adaptive) {
  Worker *workers = adaptive->marking->workers;
  size_t width = frontier_width(&adaptive->hands[0].frontier);
  worker_turn_to(workers, ACTIVITY_BUSY, gear);
  visit_gray(adaptive, 0, adopt);
  lanes_copy_marks(adaptive, gear);
  do even_out(adaptive, width);
  while ((width = run_spell(adaptive)) >= apart_width(adaptive));

  for (unsigned i = 0; i < adaptive->tuning.lanes; i++) {
    frontier_spill(&adaptive->hands[i].frontier, 0);
    workers[i].stats.speculated_objects += workers[i].stats.scanned_objects;
  }
  lanes_blacken(adaptive, gear);
  /* What is left as speculation is what a worker scanned after another had. */
  for (unsigned i = 0; i < adaptive->tuning.lanes; i++)
    workers[i].stats.speculated_objects -= workers[i].stats.scanned_objects;
  adaptive->apart_wait *= 2;
  adaptive->apart_at = adaptive->hands[0].credit + adaptive->apart_wait;
}

void apart_reset(Adaptive *adaptive) {
  adaptive->apart_at = adaptive->apart_wait = adaptive->tuning.apart_credit;
}
