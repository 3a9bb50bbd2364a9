/* Ending too early can leave the marks right, since the last thief drains its own deque. So these
 * workers pass round made-up work, and count what is unfinished when each is told to stop. */
#include "mark/termination/termination.h"

#include <sched.h>

#include "mark/steal/steal.h"
#include "support/marked_heap.h"
#include "support/test.h"

static _Atomic long unfinished, stopped_too_early;

static void spawn(Worker *worker, Gray lifetime) {
  unfinished++;
  deque_push(&worker->deque, lifetime);
}

static void pass_work_round(Worker *worker) {
  if (worker->index == 0) {
    spawn(worker, 40);
    unfinished--;
  }
  do {
    for (Gray lifetime; (lifetime = deque_pop(&worker->deque)); unfinished--) {
      if (lifetime > 1) spawn(worker, lifetime - 1);
      if (lifetime > 1 && random_below(&worker->random, 16) == 0) spawn(worker, lifetime / 2);
      if (random_below(&worker->random, 16) == 0) sched_yield();
    }
  } while (steal_or_terminate(worker, 1));
  stopped_too_early += unfinished != 0;
}

static long early_stops(const Termination *termination) {
  static const Marker marker = {{"made-up"}, .mark = pass_work_round};
  static const unsigned thread_counts[] = {1, 2, 3, 8, 64};
  TestHeap *heap = test_heap("chain:objects=1");
  stopped_too_early = 0;
  for (size_t i = 0; i < COUNT_OF(thread_counts); i++) {
    MarkOptions options = test_mark_options("chase-lev", thread_counts[i]);
    options.marker = &marker;
    options.termination = termination;
    Error error;
    Marking *marking = marking_create(heap->built.heap, test_topology(), &options, 0, &error);
    assert_succeeds(marking, &error);
    for (unsigned cycle = 0; cycle < 10 + 100 / options.threads; cycle++) {
      unfinished = 1;
      assert_succeeds(marking_run(marking, &(MarkResult){}, &error), &error);
    }
    marking_destroy(marking);
  }
  test_heap_free(heap);
  return stopped_too_early;
}

TEST(no_worker_holds_work_when_termination_is_declared) {
  for (const Choice *const *row = terminations.rows; *row; row++)
    assert_int_equal(early_stops((const Termination *)*row), 0);
}

static bool stop_at_once(void *, Worker *) { return true; }

TEST(a_protocol_that_does_not_wait_is_caught) {
  Termination hasty = counter_termination;
  hasty.offer = stop_at_once;
  assert_true(early_stops(&hasty) > 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_worker_holds_work_when_termination_is_declared),
      cmocka_unit_test(a_protocol_that_does_not_wait_is_caught),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
