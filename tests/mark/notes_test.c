/* What marking makes of the scouts' notes and trails, which these tests write by hand. */
#include "base/random.h"
#include "mark/adaptive/landmarks.h"
#include "mark/adaptive/trails.h"
#include "support/marked_heap.h"
#include "support/test.h"

enum { BLOCKS = 1000 };

static void add_exit(Exits *exits, size_t from, size_t to) {
  exits[from] = exits[from] << EXIT_BITS | (to + 1);
}

/* Lists through the blocks in a random order. Some steps lead back as well, and some skip a block,
 * as a walk does whose first step is a splitter. */
static void note_random_lists(Exits *exits, Random *random) {
  size_t order[BLOCKS];
  for (size_t i = 0; i < BLOCKS; i++) {
    size_t other = random_below(random, i + 1);
    order[i] = i;
    order[i] = order[other];
    order[other] = i;
  }
  double back = (double)random_below(random, 3) / 2;
  for (size_t i = 1; i + 2 < BLOCKS; i++) {
    if (random_below(random, 300) == 0) continue;
    add_exit(exits, order[i], order[i + 1 + (random_below(random, 20) == 0)]);
    if (random_fraction(random) < back) add_exit(exits, order[i], order[i - 1]);
  }
}

static size_t reach(const Exits *exits, size_t block, bool *reached) {
  if (reached[block]) return 0;
  reached[block] = true;
  size_t count = 1;
  for (Exits rest = exits[block]; rest; rest >>= EXIT_BITS)
    count += reach(exits, exit_block(rest), reached);
  return count;
}

TEST(landmarks_shade_each_splitter_that_the_notes_lead_to_once_and_no_other) {
  TestHeap *heap = test_heap("chain:objects=10k");
  for (uint64_t seed = 0; seed < 100; seed++) {
    Random random = {random_mix(seed)};
    MarkOptions options = test_mark_options("adaptive", 1 + seed % 2);
    Error error;
    Marking *marking = marking_create(heap->built.heap, test_topology(), &options, 0, &error);
    assert_succeeds(marking, &error);
    Exits exits[BLOCKS] = {}, links[BLOCKS];
    Notes notes = {heap_view(heap->built.heap), 4, BLOCKS, exits, nullptr, seed % 7, links};
    note_random_lists(exits, &random);
    bool reached[BLOCKS] = {};
    size_t start = random_below(&random, BLOCKS), others = reach(exits, start, reached) - 1;
    heap_clear_marks(heap->built.heap);
    bitmap_set(notes.heap.marks, splitter_granule(notes.block_shift, start));
    marking_begin(marking);
    assert_int_equal(landmarks_spread(marking->state, &notes, "scout"), others);
    assert_int_equal(adaptive_total_width(marking->state), others);
    for (size_t block = 0; block < BLOCKS; block++)
      assert_int_equal(splitter_is_marked(&notes, block), reached[block]);
    marking_destroy(marking);
  }
  test_heap_free(heap);
}

TEST(a_trail_turns_black_only_if_it_is_whole_and_its_splitter_and_exits_are_marked) {
  enum { WHOLE = 1, SPLITTER = 2, FIRST_EXIT = 4, SECOND_EXIT = 8, ALL = 15, PASSED = 1500 };
  TestHeap *heap = test_heap("chain:objects=1k");
  MarkOptions options = test_mark_options("adaptive", 1);
  Error error;
  for (unsigned holds = 0; holds <= ALL; holds++) {
    Marking *marking = marking_create(heap->built.heap, test_topology(), &options, 0, &error);
    Trails trails = {};
    assert_succeeds(marking && trails_create(&trails, marking->state, 4096, &error), &error);
    Exits exits[] = {(holds & WHOLE ? WHOLE_WALK : 0) | (Exits)2 << EXIT_BITS | 3, 0, 0};
    Notes notes = {heap_view(heap->built.heap), 4, COUNT_OF(exits), exits};
    heap_clear_marks(heap->built.heap);
    for (size_t block = 0; block < notes.blocks; block++)
      if (holds & SPLITTER << block)
        bitmap_set(notes.heap.marks, splitter_granule(notes.block_shift, block));
    SpareStretches spare = {};
    trails_extend(&trails, &spare, splitter_granule(notes.block_shift, 0))->granules[1] = PASSED;
    trails_give_back(&trails, &spare);
    marking_begin(marking);
    trails_mark(&trails, &notes, marking->state);
    assert_int_equal(bitmap_test(notes.heap.marks, PASSED), holds == ALL);
    trails_destroy(&trails);
    marking_destroy(marking);
  }
  test_heap_free(heap);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(landmarks_shade_each_splitter_that_the_notes_lead_to_once_and_no_other),
      cmocka_unit_test(
          a_trail_turns_black_only_if_it_is_whole_and_its_splitter_and_exits_are_marked),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
