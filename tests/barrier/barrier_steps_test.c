/* Cycles taken one step at a time: set stories, and seeded random ones. */
#include <stdlib.h>
#include <string.h>

#include "barrier/mutants.h"
#include "collect/stepper.h"
#include "support/test.h"

/* A is the root, and leads to B and then C, and to D and then E. F and G are yet to be allocated.
 */
enum { A, B, C, D, E, F, G, OBJECTS, UNBORN = 2 };
enum { SLOTS = 2, MUTATORS = 2, LOCALS = 3, STORIES = 2000, MOST_STORIES = 200000 };
constexpr uint32_t NIL = GRAPH_NULL;

static Stepper *create(const Barrier *barrier) {
  Error error;
  Graph graph;
  assert_succeeds(graph_create(&graph, OBJECTS, OBJECTS * SLOTS, 1, &error), &error);
  for (uint32_t i = 0; i <= OBJECTS; i++) graph.first_slot[i] = i * SLOTS;
  for (uint32_t i = 0; i < OBJECTS * SLOTS; i++) graph.target[i] = NIL;
  /* Each on a card of its own, or astride two. */
  for (uint32_t i = 0; i < OBJECTS; i++) graph.size[i] = CARD_BYTES - GRANULE_BYTES;
  graph.target[A * SLOTS] = B;
  graph.target[A * SLOTS + 1] = D;
  graph.target[B * SLOTS] = C;
  graph.target[D * SLOTS] = E;
  Stepper *stepper =
      stepper_create(&(StepperOptions){&graph, barrier, MUTATORS, LOCALS, UNBORN}, &error);
  assert_succeeds(stepper, &error);
  graph_free(&graph);
  return stepper;
}

static CensusCounts finish(Stepper *stepper) {
  stepper_remark(stepper);
  while (stepper_scan(stepper) != NIL) continue;
  stepper_end(stepper);
  CensusCounts counts;
  Error error;
  assert_succeeds(stepper_census(stepper, &counts, &error), &error);
  return counts;
}

/* Whether marking will still look at this slot. */
static bool will_be_scanned(const Stepper *stepper, uint32_t source, uint32_t slot) {
  Shade shade = stepper_shade(stepper, source);
  return shade == SHADE_GRAY || (shade == SHADE_BLACK && stepper_is_dirty(stepper, source, slot));
}

/* Whether a path of white objects leads to the object from something that counts as gray. */
static bool is_protected(const Stepper *stepper, uint32_t object) {
  bool found[OBJECTS] = {};
  for (unsigned mutator = 0; mutator < MUTATORS; mutator++) {
    if (stepper_collector(stepper)->mutators[mutator].stack_scanned) continue;
    for (unsigned local = 0; local < LOCALS; local++)
      if (stepper_local(stepper, mutator, local) != NIL)
        found[stepper_local(stepper, mutator, local)] = true;
  }
  for (uint32_t i = 0; i < OBJECTS * OBJECTS * SLOTS; i++) {
    uint32_t source = i / SLOTS % OBJECTS, target = stepper_peek(stepper, source, i % SLOTS);
    found[source] |= stepper_is_logged(stepper, source);
    bool leads = will_be_scanned(stepper, source, i % SLOTS) ||
                 (found[source] && stepper_shade(stepper, source) == SHADE_WHITE);
    if (leads && target != NIL) found[target] = true;
  }
  return found[object];
}

static bool keeps(const Stepper *stepper, Invariant invariant) {
  for (uint32_t source = 0; source < OBJECTS; source++) {
    for (uint32_t slot = 0; slot < SLOTS && stepper_shade(stepper, source) == SHADE_BLACK; slot++) {
      uint32_t target = stepper_peek(stepper, source, slot);
      if (target == NIL || stepper_shade(stepper, target) != SHADE_WHITE) continue;
      if (will_be_scanned(stepper, source, slot)) continue;
      if (invariant == INVARIANT_STRONG || !is_protected(stepper, target)) return false;
    }
  }
  return true;
}

/* With A black and B gray: A may gain a reference to C, and B may lose its own. */
static Stepper *tell_lost_object_story(const Barrier *barrier, bool gains, bool cuts) {
  Stepper *stepper = create(barrier);
  stepper_start(stepper);
  assert_int_equal(stepper_scan(stepper), A);
  uint32_t moved = stepper_load(stepper, 0, stepper_load(stepper, 0, A, 0), 0);
  if (gains) stepper_store(stepper, 0, A, 1, moved);
  if (cuts) stepper_store(stepper, 0, B, 0, NIL);
  return stepper;
}

TEST(gray_objects_are_scanned_oldest_first) {
  Stepper *stepper = create(&none_barrier);
  stepper_start(stepper);
  const uint32_t order[] = {A, B, D, C, E, NIL};
  for (size_t i = 0; i < COUNT_OF(order); i++) {
    assert_int_equal(stepper_gray(stepper, 0), order[i]);
    assert_int_equal(stepper_scan(stepper), order[i]);
  }
  stepper_destroy(stepper);
}

TEST(losing_an_object_takes_both_conditions) {
  for (unsigned conditions = 0; conditions < 4; conditions++) {
    Stepper *stepper = tell_lost_object_story(&none_barrier, conditions & 1, conditions & 2);
    assert_int_equal(finish(stepper).lost_objects, conditions == 3);
    stepper_destroy(stepper);
  }
}

TEST(each_barrier_breaks_its_own_condition) {
  static const struct {
    const Barrier *barrier;
    bool prevents_gain, prevents_cut;
  } expected[] = {
      {&dijkstra_barrier, true, false}, {&steele_barrier, true, false},
      {&card_barrier, true, false},     {&yuasa_barrier, false, true},
      {&satb_barrier, false, true},     {&hybrid_barrier, true, true},
      {&load_barrier, true, true},      {&none_barrier, false, false},
  };
  for (size_t i = 0; i < COUNT_OF(expected); i++) {
    Stepper *gained = tell_lost_object_story(expected[i].barrier, true, false);
    Stepper *cut = tell_lost_object_story(expected[i].barrier, false, true);
    assert_int_equal(keeps(gained, INVARIANT_STRONG), expected[i].prevents_gain);
    assert_int_equal(stepper_shade(cut, C) != SHADE_WHITE || is_protected(cut, C),
                     expected[i].prevents_cut);
    stepper_destroy(gained);
    stepper_destroy(cut);
  }
}

TEST(floating_garbage_is_freed_by_the_next_cycle) {
  for (const Choice *const *row = barriers.rows; *row; row++) {
    Stepper *stepper = create((const Barrier *)*row);
    stepper_start(stepper);
    stepper_scan(stepper);
    stepper_store(stepper, 0, A, 0, NIL);
    stepper_allocate(stepper, 0, F);
    assert_int_equal(finish(stepper).floating_objects, 3);
    stepper_sweep(stepper);
    assert_int_equal(stepper_shade(stepper, C), SHADE_BLACK);
    stepper_start(stepper);
    assert_int_equal(finish(stepper).floating_objects, 0);
    stepper_sweep(stepper);
    for (uint32_t i = 0; i < OBJECTS; i++)
      assert_int_equal(stepper_shade(stepper, i),
                       i == A || i == D || i == E ? SHADE_BLACK : SHADE_ABSENT);
    stepper_destroy(stepper);
  }
}

TEST(a_snapshot_keeps_garbage_that_an_insertion_barrier_frees) {
  Stepper *snapshot = tell_lost_object_story(&satb_barrier, false, true);
  Stepper *insertion = tell_lost_object_story(&dijkstra_barrier, false, true);
  assert_int_equal(finish(snapshot).floating_objects, 1);
  assert_int_equal(finish(insertion).floating_objects, 0);
  stepper_destroy(snapshot);
  stepper_destroy(insertion);
}

typedef struct {
  Stepper *stepper;
  void *beginning;
  Random random;
  uint32_t unborn;
  bool marking;
  bool gained[OBJECTS]; /* while white, by a black object or a scanned stack */
} Story;

static uint32_t draw(Story *story, uint32_t bound) {
  return (uint32_t)random_below(&story->random, bound);
}

static void note_gain(Story *story, bool by_black, uint32_t target) {
  if (story->marking && by_black && target != NIL) story->gained[target] = true;
}

static void mutate(Story *story) {
  Stepper *stepper = story->stepper;
  unsigned mutator = draw(story, 4) == 0, local = draw(story, LOCALS), slot = draw(story, SLOTS);
  uint32_t source = stepper_local(stepper, mutator, draw(story, LOCALS));
  uint32_t value = stepper_local(stepper, mutator, local), action = draw(story, 8);
  if (source == NIL) source = A;
  if (action < 3) {
    stepper_store(stepper, mutator, source, slot, value);
    note_gain(story, stepper_shade(stepper, source) == SHADE_BLACK, value);
    return;
  }
  if (action == 3 && story->unborn < OBJECTS) {
    stepper_allocate(stepper, mutator, story->unborn);
    stepper_initialise(stepper, mutator, story->unborn, slot, value);
    note_gain(story, true, value);
    value = story->unborn++;
  } else {
    value = action == 4 ? NIL : stepper_load(stepper, mutator, source, slot);
    note_gain(story, true, value);
  }
  stepper_set_local(stepper, mutator, local, value);
}

/* Returns the number of objects lost. The invariant must hold after every step. */
static uint64_t tell(Story *story, uint64_t seed, Invariant invariant) {
  Stepper *stepper = story->stepper;
  stepper_restore(stepper, story->beginning);
  *story = (Story){stepper, story->beginning, {random_mix(seed)}, OBJECTS - UNBORN};
  for (uint32_t steps = draw(story, 8); steps > 0; steps--) mutate(story);
  stepper_start(stepper);
  story->marking = true;
  for (uint32_t steps = draw(story, 24); steps > 0; steps--) {
    uint32_t turn = draw(story, 24);
    if (turn < 4)
      stepper_scan(stepper);
    else if (turn == 4)
      stepper_handshake(stepper, draw(story, MUTATORS));
    else if (turn == 5)
      stepper_preclean(stepper);
    else
      mutate(story);
    if (invariant != INVARIANT_NONE) assert_true(keeps(stepper, invariant));
  }
  return finish(stepper).lost_objects;
}

static Story story_create(const Barrier *barrier) {
  Story story = {create(barrier)};
  story.beginning = malloc(stepper_state_bytes(story.stepper));
  stepper_save(story.stepper, story.beginning);
  return story;
}

static void story_destroy(Story *story) {
  stepper_destroy(story->stepper);
  free(story->beginning);
}

TEST(every_real_barrier_keeps_its_invariant_and_loses_nothing) {
  for (const Choice *const *row = barriers.rows; *row; row++) {
    const Barrier *barrier = (const Barrier *)*row;
    if (barrier->invariant == INVARIANT_NONE) continue;
    Story story = story_create(barrier);
    for (uint64_t seed = 0; seed < STORIES; seed++)
      assert_int_equal(tell(&story, seed, barrier->invariant), 0);
    story_destroy(&story);
  }
}

static bool is_held_by_black(const Stepper *stepper, uint32_t object) {
  bool held = false;
  for (uint32_t i = 0; i < OBJECTS * SLOTS; i++)
    held |= stepper_shade(stepper, i / SLOTS) == SHADE_BLACK &&
            stepper_peek(stepper, i / SLOTS, i % SLOTS) == object;
  for (unsigned i = 0; i < MUTATORS * LOCALS; i++)
    held |= stepper_local(stepper, i / LOCALS, i % LOCALS) == object;
  return held;
}

/* Other objects are lost along with such a one, by hanging from it. */
TEST(whenever_objects_are_lost_a_black_one_gained_a_reference_and_the_gray_path_was_cut) {
  Story story = story_create(&none_barrier);
  unsigned losses = 0;
  for (uint64_t seed = 0; seed < 10 * STORIES; seed++) {
    if (tell(&story, seed, INVARIANT_NONE) == 0) continue;
    losses++;
    unsigned hidden = 0;
    for (uint32_t i = 0; i < OBJECTS; i++) {
      if (stepper_shade(story.stepper, i) != SHADE_WHITE || !is_held_by_black(story.stepper, i))
        continue;
      hidden++;
      assert_true(story.gained[i]);
      assert_false(is_protected(story.stepper, i));
    }
    assert_true(hidden > 0);
  }
  assert_true(losses > 0);
  story_destroy(&story);
}

TEST(every_step_of_every_barrier_is_essential) {
  Mutants mutants;
  list_mutants(&mutants);
  for (const Barrier *mutant = mutants.rows; mutant < mutants.rows + mutants.count; mutant++) {
    Story story = story_create(mutant);
    uint64_t seed = 0;
    while (seed < MOST_STORIES && tell(&story, seed, INVARIANT_NONE) == 0) seed++;
    story_destroy(&story);
    if (seed == MOST_STORIES)
      fail_msg("%s lost nothing without %s", mutant->choice.name, mutant->choice.summary);
  }
}

TEST(the_same_story_leaves_the_same_state) {
  for (const Choice *const *row = barriers.rows; *row; row++) {
    Story story = story_create((const Barrier *)*row);
    size_t bytes = stepper_state_bytes(story.stepper);
    char *states = malloc(3 * bytes);
    for (size_t i = 0; i < 3; i++) {
      tell(&story, i % 2, INVARIANT_NONE);
      stepper_save(story.stepper, states + i * bytes);
    }
    assert_memory_not_equal(states, states + bytes, bytes);
    assert_memory_equal(states, states + 2 * bytes, bytes);
    free(states);
    story_destroy(&story);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(gray_objects_are_scanned_oldest_first),
      cmocka_unit_test(losing_an_object_takes_both_conditions),
      cmocka_unit_test(each_barrier_breaks_its_own_condition),
      cmocka_unit_test(floating_garbage_is_freed_by_the_next_cycle),
      cmocka_unit_test(a_snapshot_keeps_garbage_that_an_insertion_barrier_frees),
      cmocka_unit_test(every_real_barrier_keeps_its_invariant_and_loses_nothing),
      cmocka_unit_test(
          whenever_objects_are_lost_a_black_one_gained_a_reference_and_the_gray_path_was_cut),
      cmocka_unit_test(every_step_of_every_barrier_is_essential),
      cmocka_unit_test(the_same_story_leaves_the_same_state),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
