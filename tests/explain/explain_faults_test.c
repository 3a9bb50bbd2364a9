/* A barrier that does not keep its promise must be shown up. */
#include <stdlib.h>
#include <string.h>

#include "barrier/barriers.h"
#include "explain/film.h"
#include "explain/parser.h"
#include "support/test.h"

/* The first step that breaks the invariant, given that the film shows a fault. */
static size_t first_breach(const char *text, const Barrier *barrier, size_t states, unsigned lost) {
  Error error;
  Film film;
  Story *story = story_create(&error);
  assert_true(story && story_parse(story, text, strlen(text), &error));
  assert_true(film_make(&film, &(Setting){story, barrier}, true, states, &error));
  assert_true(film_shows_fault(&film));
  assert_int_equal(film.lost.count, lost);
  film_free(&film);
  free(story);
  return film.first_breach;
}

TEST(a_deletion_barrier_does_not_keep_the_strong_invariant) {
  Barrier boastful = yuasa_barrier;
  boastful.invariant = INVARIANT_STRONG;
  assert_int_equal(first_breach("root->A->B->C; scan; store A->C; cut B->C", &boastful, 0, 0), 3);
}

TEST(an_insertion_barrier_loses_objects_unless_it_rescans_the_stack) {
  Barrier hasty = dijkstra_barrier;
  hasty.stacks = STACKS_AT_START;
  assert_int_equal(first_breach("root->A->B; store root->B; cut A->B", &hasty, 1000, 1), 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_deletion_barrier_does_not_keep_the_strong_invariant),
      cmocka_unit_test(an_insertion_barrier_loses_objects_unless_it_rescans_the_stack),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
