/* The built-in peers, on their real runtimes. One that is not installed is skipped. */
#include <stdlib.h>

#include "base/random.h"
#include "platform/install.h"
#include "racing.h"

/* Mostly small, and now and then past each size at which a loader changes its representation. */
static uint32_t skewed(Random *random, unsigned max_bits) {
  unsigned bits = random_below(random, 20) ? max_bits / 3 : random_below(random, max_bits + 1);
  return random_below(random, 1U << bits);
}

/* Any sizes and slot counts, with nulls, self-references and garbage. */
static Graph motley_graph(uint32_t objects, uint32_t roots, uint64_t seed) {
  enum { SLOT_BITS = 9, SIZE_BITS = 18 };
  Graph graph;
  Error error;
  Random random = {seed};
  assert_succeeds(graph_create(&graph, objects, (uint64_t)objects << SLOT_BITS, roots, &error),
                  &error);
  graph.slots = 0;
  for (uint32_t i = 0; i < objects; i++) {
    graph.size[i] = skewed(&random, SIZE_BITS);
    for (uint32_t slots = skewed(&random, SLOT_BITS); slots > 0; slots--)
      graph.target[graph.slots++] =
          random_below(&random, 3) ? GRAPH_NULL : random_below(&random, objects);
    graph.first_slot[i + 1] = graph.slots;
  }
  for (uint32_t i = 0; i < roots; i++) graph.root[i] = i;
  return graph;
}

static Race race_motley(const Peer *peer, Graph graph, unsigned threads, unsigned cycles) {
  Race race = {.threads = threads, .cycles = cycles};
  assert_succeeds(race_run(&race, peer, &graph), &race.error);
  graph_free(&graph);
  assert_int_equal(race.cycle_count, cycles);
  for (unsigned i = 0; i < cycles; i++) {
    assert_int_equal(race.cycle[i].marked_objects, race.cycle[i].live_objects);
    assert_int_equal(race.cycle[i].threads_used, MIN(threads, peer->max_threads));
  }
  return race;
}

static void keeps_exactly_the_live_objects(void **state) {
  const Peer *peer = *state;
  Error error;
  if (!peer_prepare(peer, &error)) {
    if (!strstr(error.message, "install")) fail_msg("%s", error.message);
    print_message("%s\n", error.message);
    skip();
  }
  char folder[] = "/tmp/grayset peer XXXXXX";
  assert_non_null(mkdtemp(folder));
  setenv("TMPDIR", folder, true);

  Race race = race_motley(peer, motley_graph(5000, 20, 1), 20, 1);
  assert_in_range(race.cycle[0].live_objects, 1000, 4900);
  assert_non_null(strstr(race.facts, ".version="));
  assert_non_null(strstr(race.facts, ".flags="));
  assert_int_equal(race_motley(peer, motley_graph(100, 0, 2), 2, 1).cycle[0].live_objects, 0);
  assert_int_equal(race_motley(peer, motley_graph(1, 1, 3), 1, 2).cycle[0].live_objects, 1);

  unsetenv("TMPDIR");
  assert_int_equal(rmdir(folder), 0); /* so it was left empty */
}

int main(void) {
  /* The programs are compiled into the build folder, not into the user's cache. */
  Error error;
  char *build_folder = program_path("CMakeFiles", &error);
  if (!build_folder) return 1;
  setenv("XDG_CACHE_HOME", build_folder, true);
  free(build_folder);

  int failures = 0;
  for (const Choice *const *row = peers.rows; *row; row++) {
    const struct CMUnitTest test[] = {
        cmocka_unit_test_prestate(keeps_exactly_the_live_objects, (void *)*row)};
    print_message("%s\n", (*row)->name);
    failures += cmocka_run_group_tests(test, nullptr, nullptr);
  }
  return failures;
}
