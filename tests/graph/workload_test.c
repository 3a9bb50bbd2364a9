#include <string.h>

#include "graph/graphs.h"

static WorkloadList expand(const char *text) {
  WorkloadList list = {};
  Error error;
  assert_succeeds(workload_expand(text, &list, &error), &error);
  return list;
}

TEST(sweeps_make_their_cross_product) {
  WorkloadList list = expand("tree:objects=1k/2k,layout=ordered/shuffled,seed=1..2/7");
  assert_int_equal(list.count, 12);
  const Workload *last = &list.items[11];
  assert_string_equal(list.items[1].text, "tree:objects=1k,layout=ordered,seed=2");
  assert_string_equal(last->text, "tree:objects=2k,layout=shuffled,seed=7");
  assert_string_equal(last->series, "tree:layout=shuffled");
  assert_true(last->objects == 2000 && last->seed == 7 && last->layout->shuffles && !last->is_file);
  workload_list_free(&list);
}

TEST(a_series_keeps_what_the_columns_cannot_tell_apart) {
  WorkloadList list = expand("chain:objects=1/2+star:objects=1/2,seed=4/5");
  assert_int_equal(list.count, 8);
  assert_string_equal(list.items[3].series, "chain+star:objects=2");
  assert_true(list.items[3].objects == 3 && list.items[3].seed == 5);
  workload_list_free(&list);
}

TEST(letter_case_and_spaces_do_not_matter) {
  WorkloadList list = expand(" Tree : Objects = 1e+3 , DEGREE=2..3, + STAR: ");
  assert_string_equal(list.items[1].text, "tree:objects=1e+3,degree=3+star");
  assert_int_equal(list.items[1].objects, 1001000);
  workload_list_free(&list);
}

TEST(bad_text_is_refused_with_its_cause) {
  static const char *const cases[][2] = {
      {"", "unknown shape ''"},
      {"tre", "unknown shape 'tre'; choose from chain, star, tree"},
      {"chain+", "unknown shape ''"},
      {"tree:width=3", "choose from objects, size, layout, garbage, roots, seed, degree"},
      {"tree:layout=sorted", "unknown layout 'sorted'; choose from ordered, shuffled"},
      {"tree:objects=1m,8m", "a sweep as key=1/2"},
      {"tree:objects", "objects needs a value"},
      {"tree:objects=", "objects: '' is not a number"},
      {"tree:objects=0", "from 1 to 4294967294"},
      {"tree:objects=5g", "from 1 to 4294967294"},
      {"tree:objects=3g+tree:objects=3g", "more than the limit"},
      {"tree:seed=1,seed=2", "seed is given twice"},
      {"tree:seed=5..1", "in a range"},
      {"tree:seed=0..9223372036854775807", "more than 100000 workloads"},
      {"tree:degree=0.5", "degree: '0.5' is not a number from 1"},
      {"tree:garbage=50", "garbage: '50' is not a number from 0 to 1"},
      {"tree:objects=10,garbage=0.5,roots=5/6", "more than the 5 live objects"},
      {"tree:garbage=1+star", "no live object"},
      {"star:objects=1g", "slots is past the limit"},
      {"hash:objects=2,load=0", "slots is past the limit"},
      {"missing/a+b:c.graph", "cannot read missing/a+b:c.graph: No such file"},
      {"/", "is a folder"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    WorkloadList list = {};
    Error error;
    assert_fails_with(workload_expand(cases[i][0], &list, &error), &error, cases[i][1]);
    assert_int_equal(list.count, 0);
    workload_list_free(&list);
  }
}

TEST(loading_refuses_a_sweep_and_what_cannot_fit) {
  Graph graph;
  Error error;
  assert_fails_with(workload_load("tree:seed=1/2", &(WorkloadOptions){}, &graph, &error), &error,
                    "a sweep is several graphs");
  assert_fails_with(
      workload_load("random:objects=4g,degree=1m", &(WorkloadOptions){}, &graph, &error), &error,
      "16.0 PB");
}

TEST(every_way_to_shuffle_a_shape_gives_one_graph) {
  Error error;
  WorkloadOptions shuffled = {.layout = choice_find(&layouts, "shuffled", &error)};
  Graph graphs[] = {load("hash:objects=999,garbage=0.2,seed=3,layout=shuffled"),
                    load_with("hash:objects=999,garbage=0.2,seed=3", shuffled),
                    load_with("hash:objects=999,garbage=0.2,seed=3,layout=ordered", shuffled)};
  assert_int_equal(checksum(&graphs[0]), checksum(&graphs[1]));
  assert_int_not_equal(checksum(&graphs[0]), checksum(&graphs[2]));
  assert_succeeds(workload_shuffle(&graphs[2], &error), &error);
  assert_int_equal(checksum(&graphs[0]), checksum(&graphs[2]));
  for (size_t i = 0; i < COUNT_OF(graphs); i++) graph_free(&graphs[i]);
}

TEST(any_text_is_refused_or_expands_to_texts_that_stand_for_themselves) {
  static const char *const pieces[] = {"+tree:",    "+hash:",   "+lattice",
                                       ",objects=", ",seed=",   ",garbage=",
                                       ",roots=",   ",degree=", ",layout=shuffled",
                                       "1",         "2",        "1",
                                       "2",         "0",        "k",
                                       ".5",        "/",        "..",
                                       " ",         "=",        "e+1"};
  Random random = {4};
  unsigned accepted = 0;
  for (unsigned trial = 0; trial < 5000; trial++) {
    char text[256], *end = stpcpy(text, "random:objects=1");
    for (uint64_t left = random_below(&random, 7); left > 0; left--)
      end = stpcpy(end, pieces[random_below(&random, COUNT_OF(pieces))]);
    WorkloadList list = {};
    Error error;
    if (workload_expand(text, &list, &error)) {
      const Workload *last = &list.items[list.count - 1];
      WorkloadList again = expand(last->text);
      assert_true(again.count == 1 && again.items[0].object_bytes == last->object_bytes);
      assert_string_equal(again.items[0].text, last->text);
      workload_list_free(&again);
      accepted++;
    }
    workload_list_free(&list);
  }
  assert_in_range(accepted, 1000, 4000);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sweeps_make_their_cross_product),
      cmocka_unit_test(a_series_keeps_what_the_columns_cannot_tell_apart),
      cmocka_unit_test(letter_case_and_spaces_do_not_matter),
      cmocka_unit_test(bad_text_is_refused_with_its_cause),
      cmocka_unit_test(loading_refuses_a_sweep_and_what_cannot_fit),
      cmocka_unit_test(every_way_to_shuffle_a_shape_gives_one_graph),
      cmocka_unit_test(any_text_is_refused_or_expands_to_texts_that_stand_for_themselves),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
