/* Random trials under the seeded scheduler, and faults planted to show what it catches. */
#include "mark/markers/chase_lev.h"
#include "mark/markers/markers.h"
#include "mark/steal/steal.h"
#include "mark/termination/counter.h"
#include "mark/termination/termination.h"
#include "schedule/scheduler.h"
#include "stress/campaign.h"
#include "support/marked_heap.h"
#include "support/test.h"

/* A trial that has no fault takes a small part of this. */
static uint64_t most_steps = 500000000;
static Interleaving interleaving;

typedef struct {
  Trial *trial;
  Error *error;
  bool passed;
} Attempt;

static void *attempt_trial(void *argument) {
  Attempt *attempt = argument;
  attempt->passed = trial_run(attempt->trial, attempt->error);
  return nullptr;
}

static bool run_scheduled(Trial *trial, Error *error) {
  /* jemalloc's placement depends on more than the seed. */
  trial->invocation.heap.allocator = choice_find(&allocators, "bump", error);
  Attempt attempt = {trial, error};
  return schedule_run(trial->invocation.seed, most_steps, attempt_trial, &attempt, &interleaving,
                      error) &&
         attempt.passed;
}

static Campaign campaign = {
    .cycles = 200,
    .limits = {.objects = 1024, .threads = 8, .cycles = 2, .mutators = 3, .mode_odds = 10},
    .run = run_scheduled};

TEST(random_trials_pass_in_random_interleavings) { campaign_run(&campaign); }

static Interleaving interleaving_of(uint64_t seed) {
  Trial trial = trial_draw(seed, (TrialLimits){1024, 8, 1, 2, 1});
  Error error;
  assert_succeeds(run_scheduled(&trial, &error), &error);
  trial_free(&trial);
  return interleaving;
}

TEST(a_seed_replays_its_interleaving) {
  Interleaving first[6];
  uint64_t switches = 0;
  for (size_t seed = 0; seed < COUNT_OF(first); seed++) first[seed] = interleaving_of(seed);
  for (size_t seed = COUNT_OF(first); seed-- > 0;) {
    Interleaving again = interleaving_of(seed);
    assert_memory_equal(&again, &first[seed], sizeof again);
    switches += again.switches;
  }
  assert_true(switches > 1000);
}

static bool passes(uint64_t seed, const Marker *marker, const Termination *protocol, Error *error) {
  Trial trial = trial_draw(seed, (TrialLimits){200, 3, 1, 1, 1});
  trial.mode = &stw_mode;
  trial.invocation.mark = test_mark_options("chase-lev", 3);
  trial.invocation.mark.marker = marker;
  trial.invocation.mark.termination = protocol;
  trial.invocation.mark.prefetch = 0;
  bool passed = run_scheduled(&trial, error);
  trial_free(&trial);
  return passed;
}

/* Some seed must fail with this symptom, fail again at the same step, and pass with no fault. */
static void assert_caught(const Marker *marker, const Termination *protocol, const char *symptom) {
  Error error;
  uint64_t seed = 0;
  while (passes(seed, marker, protocol, &error)) assert_true(++seed < 5000);
  Interleaving first = interleaving;
  assert_fails_with(passes(seed, marker, protocol, &error), &error, symptom);
  assert_memory_equal(&interleaving, &first, sizeof first);
  assert_succeeds(passes(seed, &chase_lev_marker, &counter_termination, &error), &error);
}

/* Sets each mark with a load and a store, which can undo another worker's mark in the same word. */
static void mark_without_atomics(Worker *worker) {
  HeapView heap = heap_view(worker->marking->heap);
  if (worker->index == 0) worker_shade_roots(worker);
  do {
    for (Gray gray; (gray = deque_pop(&worker->deque));) {
      Slots slots = gray_slots(gray);
      for (Slot *slot = slots.first; slot < slots.first + slots.count; slot++)
        if (*slot && try_mark_alone(heap, *slot)) deque_push(&worker->deque, gray_of(*slot));
    }
  } while (steal_or_terminate(worker, 1));
}

TEST(a_lost_update_is_caught) {
  Marker marker = chase_lev_marker;
  marker.mark = mark_without_atomics;
  assert_caught(&marker, &counter_termination, "wrong marks");
}

static void assert_offer_caught(bool (*offer)(void *, Worker *), const char *symptom) {
  Termination protocol = counter_termination;
  protocol.offer = offer;
  assert_caught(&chase_lev_marker, &protocol, symptom);
}

static bool steal_before_rejoining(void *state, Worker *worker) {
  ActiveCount *active = state;
  active_leave(active, worker->marking);
  while (!steal_work(worker, 1))
    if (atomic_load(&active->workers) == 0) return true;
  atomic_fetch_add(&active->workers, 1);
  chase_lev_drain(worker, SIZE_MAX, (ScanPolicy){});
  return false;
}

TEST(an_early_end_is_caught) { assert_offer_caught(steal_before_rejoining, "a worker was busy"); }

/* It reads the count twice, and the only wake can come between. */
static bool sleep_on_a_second_look(void *state, Worker *) {
  WaitWord *count = &((ActiveCount *)state)->workers;
  if (atomic_fetch_sub(count, 1) == 1) wake_all(count);
  while (atomic_load(count) > 0) wait_while(count, atomic_load(count), 0);
  return true;
}

TEST(a_lost_wake_is_caught) {
  /* A deadlock, or a livelock when the leader is one that polls for the sleeper. */
  most_steps = 1000000;
  assert_offer_caught(sleep_on_a_second_look, "lock: ");
}

static void *wait_for_ever(void *) {
  for (WaitWord word = 0; atomic_load(&word) == 0;) wait_while(&word, 0, 0);
  return nullptr;
}

static void *poll_for_ever(void *) {
  for (WaitWord word = 0; atomic_load(&word) == 0;) wait_while(&word, 0, 1000);
  return nullptr;
}

TEST(deadlock_is_told_from_livelock) {
  Error error;
  assert_fails_with(schedule_run(0, 1000, wait_for_ever, nullptr, &interleaving, &error), &error,
                    "deadlock");
  assert_fails_with(schedule_run(0, 1000, poll_for_ever, nullptr, &interleaving, &error), &error,
                    "livelock");
}

int main(int count, char **arguments) {
  campaign_read_arguments(&campaign, count, arguments);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(random_trials_pass_in_random_interleavings, campaign_teardown),
      cmocka_unit_test(a_seed_replays_its_interleaving),
      cmocka_unit_test(a_lost_update_is_caught),
      cmocka_unit_test(an_early_end_is_caught),
      cmocka_unit_test(a_lost_wake_is_caught),
      cmocka_unit_test(deadlock_is_told_from_livelock),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
