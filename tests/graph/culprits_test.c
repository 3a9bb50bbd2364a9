#include <stdlib.h>
#include <string.h>

#include "graph/analysis/anatomy.h"
#include "graph/graphs.h"
#include "graph/label.h"

/* Gives object i the type that `types[i]` names, a letter from A to C. */
static Culprits find_with_types(Graph *graph, const char *types) {
  assert_int_equal(strlen(types), graph->objects);
  graph->origin = (GraphOrigin){
      .label = calloc(graph->objects, sizeof(uint32_t)), .labels = 3, .labels_are_types = true};
  for (uint32_t i = 0; i < graph->objects; i++) graph->origin.label[i] = types[i] - 'A';
  Anatomy anatomy;
  Error error;
  assert_succeeds(anatomy_compute(graph, &anatomy, &error), &error);
  graph_free(graph);
  return anatomy.culprits;
}

TEST(separate_lists_are_separate_chains) {
  Graph graph = load("chain:objects=10,lists=2");
  Culprits culprits = find_with_types(&graph, "ABBBBCCCCB");
  assert_int_equal(culprits.chain_count, 2);
  const Culprit *longest = &culprits.chains[0];
  assert_true(longest->object == 9 && longest->level == 5 && longest->steps == 3);
  assert_memory_equal(longest->path, ((LabelCount[]){{0, 1}, {5, 4}, {9, 1}}),
                      3 * sizeof(LabelCount));
  assert_true(longest->types[0].object == 5 && longest->types[0].count == 4);
  assert_int_equal(culprits.chains[1].object, 4);
  assert_int_equal(culprits.arrays[0].object, 0);
}

TEST(a_long_path_keeps_both_ends_and_its_branches_are_not_repeated) {
  Graph graph = load("chain:objects=20+star:objects=5");
  Culprits culprits = find_with_types(&graph, "ABABABABABABABABABABCAAAA");
  assert_int_equal(culprits.chain_count, 1);
  const Culprit *array = &culprits.arrays[0];
  assert_true(array->object == 20 && array->steps == 12 && array->omitted_objects == 9);
  assert_true(array->path[5].object == 5 && array->path[6].object == 15 &&
              array->path[11].object == 20);
}

TEST(shown_text_has_no_control_characters_or_broken_utf8) {
  assert_string_equal(printable_text("a\x1b[2J\n\x7f\xc2\x9b\xff\xe6\x97", SIZE_MAX).text,
                      "a?[2J??????");
  assert_string_equal(printable_text("日本語 é", SIZE_MAX).text, "日本語 é");
  assert_string_equal(printable_text("日本語", 7).text, "日本...");
  char long_text[5000] = "";
  memset(long_text, 'x', sizeof long_text - 1);
  assert_int_equal(strlen(printable_text(long_text, SIZE_MAX).text), sizeof(Printable) - 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(separate_lists_are_separate_chains),
      cmocka_unit_test(a_long_path_keeps_both_ends_and_its_branches_are_not_repeated),
      cmocka_unit_test(shown_text_has_no_control_characters_or_broken_utf8),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
