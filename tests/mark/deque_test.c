#include "mark/deque.h"

#include <pthread.h>

#include "base/random.h"
#include "support/test.h"

enum { ENTRIES = 300000, THIEVES = 7 };

static Deque deque;
static _Atomic unsigned char times_taken[ENTRIES + 1];
static _Atomic bool finished;

static void create_deque(void) {
  Error error;
  assert_succeeds(deque_create(&deque, 2, &error), &error);
}

TEST(the_owner_takes_the_newest_and_a_thief_the_oldest) {
  create_deque();
  for (Gray gray = 1; gray <= 100; gray++) deque_push(&deque, gray);
  for (Gray i = 0; i < 50; i++) {
    assert_int_equal(deque_pop(&deque), 100 - i);
    assert_int_equal(deque_steal(&deque), 1 + i);
  }
  assert_int_equal(deque_pop(&deque), 0);
  assert_int_equal(deque_steal(&deque), 0);
  deque_destroy(&deque);
}

static void *steal_until_finished(void *) {
  while (!finished) times_taken[deque_steal(&deque)]++;
  return nullptr;
}

TEST(every_entry_is_taken_exactly_once_while_it_grows) {
  create_deque();
  pthread_t thieves[THIEVES];
  for (int i = 0; i < THIEVES; i++)
    pthread_create(&thieves[i], nullptr, steal_until_finished, nullptr);
  Random random = {1};
  for (Gray gray = 1; gray <= ENTRIES; gray++) {
    deque_push(&deque, gray);
    /* The first half keeps it nearly empty, where the owner and thieves meet. */
    if (random_below(&random, 10) < (gray < ENTRIES / 2 ? 9 : 3)) times_taken[deque_pop(&deque)]++;
  }
  while (deque_size(&deque) > 0) times_taken[deque_pop(&deque)]++;
  finished = true;
  for (int i = 0; i < THIEVES; i++) pthread_join(thieves[i], nullptr);
  for (Gray gray = 1; gray <= ENTRIES; gray++) assert_int_equal(times_taken[gray], 1);
  deque_destroy(&deque);
}

TEST(splitting_covers_every_slot_once) {
  static Slot slots[100000];
  Random random = {2};
  create_deque();
  for (int round = 0; round < 200; round++) {
    size_t count = random_below(&random, COUNT_OF(slots)), covered = 0;
    for (Slots piece = {slots, count};;) {
      piece = deque_push_excess(&deque, piece);
      assert_ptr_equal(piece.first, slots + covered);
      assert_true(piece.count <= RANGE_MIN_SLOTS);
      covered += piece.count;
      if (deque_size(&deque) == 0) break;
      piece = gray_slots(deque_pop(&deque));
    }
    assert_int_equal(covered, count);
  }
  deque_destroy(&deque);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_owner_takes_the_newest_and_a_thief_the_oldest),
      cmocka_unit_test(every_entry_is_taken_exactly_once_while_it_grows),
      cmocka_unit_test(splitting_covers_every_slot_once),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
