/* How the leader of `adaptive` uses the other workers. They join a task if they wake in time and
 * are never waited for otherwise, so a small heap or a crowded machine loses little by asking. */
#include "mark/adaptive/address_order.h"
#include "mark/adaptive/apart.h"
#include "mark/adaptive/prefetch.h"
#include "mark/steal/steal.h"
#include "platform/clock.h"

static void run_task(Marking *marking, Task task, void *context, bool invite) {
  if (invite) team_open(marking->team, task, context);
  task(context, 0);
  if (invite) team_close(marking->team);
}

void adaptive_with_team(Adaptive *adaptive, Task task, void *context) {
  Marking *marking = adaptive->marking;
  run_task(marking, task, context, clock_now() - marking->start_ns >= adaptive->tuning.alone_ns);
}

/* 256 KiB: some 10 us. */
enum { CLEAR_WORDS = 1 << 15 };

typedef struct {
  Marking *marking;
  uint64_t *words;
  size_t count, rows, stride;
  _Atomic size_t next_piece;
} Clearing;

static void clear_task(void *context, unsigned member) {
  Clearing *clearing = context;
  size_t per_row = howmany(clearing->count, CLEAR_WORDS);
  if (member > 0) worker_turn_to(&clearing->marking->workers[member], ACTIVITY_BUSY, nullptr);
  for (size_t piece;
       (piece = atomic_fetch_add(&clearing->next_piece, 1)) < per_row * clearing->rows;) {
    size_t first = piece % per_row * CLEAR_WORDS;
    memset(clearing->words + piece / per_row * clearing->stride + first, 0,
           MIN(CLEAR_WORDS, clearing->count - first) * sizeof(uint64_t));
  }
  if (member > 0) worker_turn_to(&clearing->marking->workers[member], ACTIVITY_IDLE, nullptr);
}

void adaptive_clear(Adaptive *adaptive, uint64_t *words, size_t count, size_t rows, size_t stride) {
  Clearing clearing = {adaptive->marking, words, count, rows, stride};
  run_task(adaptive->marking, clear_task, &clearing, count * rows > CLEAR_WORDS);
}

size_t adaptive_total_width(const Adaptive *adaptive) {
  size_t total = 0;
  for (unsigned i = 0; i < adaptive->marking->options.threads; i++)
    total += atomic_load_explicit(&adaptive->hands[i].width, memory_order_relaxed) +
             deque_size(&adaptive->marking->workers[i].deque);
  return total;
}

/* Between stints: feeds idle workers, and asks for another gear if one would do better. */
static void look_around(Adaptive *adaptive, Hand *hand) {
  Frontier *frontier = &hand->frontier;
  const Tuning *tuning = &adaptive->tuning;
  size_t size = frontier_size(frontier);
  unsigned active = atomic_load_explicit(&adaptive->active.workers, memory_order_relaxed);
  atomic_store_explicit(&hand->width, size, memory_order_relaxed);
  if (address_order_suits(adaptive, hand, active)) {
    atomic_store(&adaptive->wants_address_order, true);
    atomic_store(&adaptive->changing, true);
  } else if ((size > 0 && size < tuning->narrow &&
              adaptive_total_width(adaptive) < tuning->share / 2) ||
             (hand == adaptive->hands && apart_is_due(adaptive, size * active))) {
    atomic_store(&adaptive->changing, true);
  } else if (active < adaptive->marking->options.threads && size >= tuning->share &&
             deque_size(&frontier->worker->deque) == 0) {
    frontier_spill(frontier, size / 2);
  }
}

static bool is_changing(const Adaptive *adaptive) {
  return atomic_load_explicit(&adaptive->changing, memory_order_relaxed);
}

static void mark_while_active(Adaptive *adaptive, Hand *hand) {
  Frontier *frontier = &hand->frontier;
  while (!is_changing(adaptive) &&
         (frontier_has_work(frontier) || steal_work(frontier->worker, PREFETCH_STEAL_MOST))) {
    worker_turn_to(frontier->worker, ACTIVITY_BUSY, prefetch_gear);
    hand->credit += prefetch_together(frontier, adaptive->tuning.stint);
    look_around(adaptive, hand);
  }
  frontier_spill(frontier, 0);
  atomic_store_explicit(&hand->width, 0, memory_order_relaxed);
  worker_turn_to(frontier->worker, ACTIVITY_IDLE, nullptr);
}

/* The counter protocol, with only the leader active at first. */
static void share_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  Hand *hand = &adaptive->hands[member];
  if (member > 0 && active_watch(&adaptive->active, hand->frontier.worker)) return;
  do {
    mark_while_active(adaptive, hand);
  } while (!active_leave(&adaptive->active, adaptive->marking) && !is_changing(adaptive) &&
           !active_watch(&adaptive->active, hand->frontier.worker));
}

bool adaptive_share(Adaptive *adaptive) {
  atomic_store(&adaptive->wants_address_order, false);
  atomic_store(&adaptive->active.workers, 1);
  atomic_store(&adaptive->changing, false);
  run_task(adaptive->marking, share_task, adaptive, true);
  return atomic_load(&adaptive->wants_address_order);
}
