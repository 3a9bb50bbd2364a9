#include "mark/steal/steal.h"

#include "mark/termination/termination.h"

enum {
  /* With this many for each other worker, random choice misses a lone victim one time in seven. */
  ATTEMPTS_PER_VICTIM = 2,
  POOL_BATCH = 256,
};

static bool take_from_pool(Worker *thief) {
  Gray entries[POOL_BATCH];
  size_t count =
      pool_take(&thief->marking->pool, entries, POOL_BATCH, thief->marking->options.threads);
  for (size_t i = 0; i < count; i++) deque_push(&thief->deque, entries[i]);
  return count > 0;
}

/* Entry by entry: taking several in one step would race with the owner's pop. */
static bool take_from_victim(Worker *thief, Worker *victim, size_t most) {
  size_t wanted = howmany(deque_size(&victim->deque), 2), taken = 0;
  for (Gray gray; taken < MIN(wanted, most) && (gray = deque_steal(&victim->deque)); taken++)
    deque_push(&thief->deque, gray);
  thief->stats.steals_won += taken > 0;
  thief->stats.steals_failed += taken == 0;
  thief->stats.steals_remote += taken > 0 && victim->node != thief->node;
  return taken > 0;
}

bool steal_work(Worker *thief, size_t most) {
  const MarkOptions *options = &thief->marking->options;
  worker_turn_to(thief, ACTIVITY_STEALING, nullptr);
  if (take_from_pool(thief)) return true;
  for (unsigned attempt = 0; attempt < ATTEMPTS_PER_VICTIM * (options->threads - 1); attempt++)
    if (take_from_victim(thief, options->steal->choose(thief, attempt), most)) return true;
  return false;
}

bool steal_or_terminate(Worker *thief, size_t most) {
  while (!steal_work(thief, most))
    if (termination_offer(thief)) return false;
  return true;
}
