/* The driver, against peers that are a line of shell. */
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/random.h"
#include "graph/workload.h"
#include "racing.h"

static bool race_command(Race *race, const char *workload, const char *command) {
  Graph graph;
  assert_succeeds(workload_load(workload, &(WorkloadOptions){}, &graph, &race->error),
                  &race->error);
  bool ran = race_run(race, &(Peer){{"mock"}, .command = command}, &graph);
  graph_free(&graph);
  return ran;
}

static Race ten_objects(unsigned threads, unsigned cycles, const char *command) {
  Race race = {.threads = threads, .cycles = cycles};
  assert_succeeds(race_command(&race, "chain:objects=10", command), &race.error);
  return race;
}

TEST(times_are_less_the_median_empty_time) {
  Race race = ten_objects(4, 3,
                          "printf '%s\\n' 'empty 900' 'cycle 1000 4' 'empty 10' 'cycle 500 3' "
                          "'empty 100' 'cycle 99 4' 'live 10'");
  assert_int_equal(race.cycle_count, 3);
  assert_int_equal(race.pause_count, 3);
  const uint64_t mark_ns[] = {900, 400, 0}, threads[] = {4, 3, 4};
  for (size_t i = 0; i < 3; i++) {
    assert_int_equal(race.cycle[i].cycle, i + 1);
    assert_int_equal(race.cycle[i].status, STATUS_OK);
    assert_int_equal(race.cycle[i].mark_ns, mark_ns[i]);
    assert_int_equal(race.cycle[i].threads_used, threads[i]);
    assert_int_equal(race.cycle[i].cpu_ns, UNMEASURED);
  }
}

TEST(the_job_arrives_in_the_environment_and_on_its_own_cpus) {
  Race race = ten_objects(1, 1,
                          "echo fact job $(head -c 8 \"$GRAYSET_GRAPH\") $GRAYSET_THREADS "
                          "$GRAYSET_CYCLES $GRAYSET_GARBAGE $GRAYSET_OBJECTS $GRAYSET_BYTES "
                          "$GRAYSET_PAGES $(nproc) $(type -t grayset-peer); "
                          "echo cycle 5 1; echo live 10");
  assert_non_null(strstr(race.facts, "peer.mock.job=GRAYSET1 1 1 0 10 320 huge 1 file\n"));
  assert_non_null(strstr(race.facts, "peer.mock.command=echo fact job"));
}

TEST(small_pages_are_enforced) {
  Race race = {.threads = 1, .cycles = 1, .pages = &small_pages};
  assert_succeeds(race_command(&race, "chain:objects=1",
                               "echo fact pages $(grep THP_enabled /proc/self/status); "
                               "echo cycle 5 1; echo live 1"),
                  &race.error);
  assert_non_null(strstr(race.facts, "pages=THP_enabled: 0\n"));
}

TEST(case_blank_lines_tabs_and_crlf_make_no_difference) {
  Race race = ten_objects(1, 1, "printf '\\r\\n  CYCLE\\t7  1 \\r\\n\\nLive 10'");
  assert_int_equal(race.cycle[0].mark_ns, 7);
  assert_int_equal(race.cycle[0].status, STATUS_OK);
}

TEST(a_count_that_is_off_by_one_is_wrong) {
  const char *commands[] = {"echo cycle 5 1; echo live 9", "echo cycle 5 1; echo live 11"};
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    Race race = ten_objects(1, 1, commands[i]);
    assert_int_equal(race.cycle[0].status, STATUS_WRONG);
    assert_int_equal(race.cycle[0].marked_objects, 9 + 2 * i);
  }
}

TEST(garbage_gets_a_fresh_process_for_each_cycle) {
  Race race = {.threads = 1, .cycles = 2};
  assert_succeeds(race_command(&race, "chain:objects=10,garbage=0.5",
                               "echo cycle $$ $((GRAYSET_CYCLES + GRAYSET_GARBAGE)); echo live 5"),
                  &race.error);
  assert_int_equal(race.cycle_count, 2);
  assert_int_equal(race.cycle[1].cycle, 2);
  assert_int_equal(race.cycle[1].status, STATUS_OK);
  assert_int_equal(race.cycle[1].threads_used, 2);
  assert_int_not_equal(race.cycle[0].mark_ns, race.cycle[1].mark_ns);
}

TEST(a_broken_peer_is_an_error_that_names_the_cause) {
  const char *cases[][2] = {
      {"echo; echo Hello there; exec sleep 100", "peer mock: output line 2, 'Hello there'"},
      {"echo cycle 1.5 1", "plain digits"},
      {"echo cycle -5 1", "plain digits"},
      {"echo cycle 18446744073709551615 1", "line 1"},
      {"echo cycle 5 0", "line 1"},
      {"echo cycle 5", "a number is missing"},
      {"echo cycle 5 1 ms", "too many words"},
      {"echo fact version", "a key and a value"},
      {"yes cycle 5 1", "only 1 were asked for"},
      {"yes empty 5", "more than 100"},
      {"yes fact a b", "more than 32"},
      {"yes live 10", "a second such row"},
      {"cat /dev/zero", "is not text"},
      {"echo live 10", "0 of 1 cycle rows"},
      {"echo cycle 5 1", "no live row"},
      {"echo cycle 5 1; echo live 10; exit 3", "exit status 3"},
      {"echo out of memory >&2; kill -KILL $$", "signal 9 (Killed): out of memory"},
      {"seq 100000 >&2; exit 1", "99999 100000 (exit status 1)"},
      {"no-such-runtime", "(exit status 127)"},
      {"grayset-peer shenandoah", "unknown peer 'shenandoah'; choose from boehm"},
      {"grayset-peer go --with /no/such/go", "/no/such/go: no such program"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++) {
    Race race = {.threads = 1, .cycles = 1};
    assert_fails_with(race_command(&race, "chain:objects=10", cases[i][0]), &race.error,
                      cases[i][1]);
    assert_int_equal(race.cycle_count, 0);
  }
}

TEST(rows_may_come_in_any_order) {
  Random random = {1};
  const char *rows[] = {"'cycle 50 1'", "'live 10'", "'empty 10'", "'empty 30'", "'fact a b'"};
  for (unsigned round = 0; round < 20; round++) {
    size_t other = random_below(&random, COUNT_OF(rows));
    const char *first = rows[0];
    rows[0] = rows[other];
    rows[other] = first;
    char command[128];
    snprintf(command, sizeof command, "printf '%%s\\n' %s %s %s %s %s", rows[0], rows[1], rows[2],
             rows[3], rows[4]);
    assert_int_equal(ten_objects(1, 1, command).cycle[0].mark_ns, 30);
  }
}

TEST(a_peer_dies_with_its_parent) {
  assert_int_equal(prctl(PR_SET_CHILD_SUBREAPER, 1L), 0);
  pid_t parent = fork();
  if (parent == 0) {
    ten_objects(1, 1, "kill -TERM $PPID; exec sleep 20");
    _exit(0);
  }
  int status;
  assert_int_equal(waitpid(parent, &status, 0), parent);
  assert_true(WIFSIGNALED(status));
  assert_true(wait(&status) > 0);
  assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(times_are_less_the_median_empty_time),
      cmocka_unit_test(the_job_arrives_in_the_environment_and_on_its_own_cpus),
      cmocka_unit_test(small_pages_are_enforced),
      cmocka_unit_test(case_blank_lines_tabs_and_crlf_make_no_difference),
      cmocka_unit_test(a_count_that_is_off_by_one_is_wrong),
      cmocka_unit_test(garbage_gets_a_fresh_process_for_each_cycle),
      cmocka_unit_test(a_broken_peer_is_an_error_that_names_the_cause),
      cmocka_unit_test(rows_may_come_in_any_order),
      cmocka_unit_test(a_peer_dies_with_its_parent),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
