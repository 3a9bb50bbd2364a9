/* `rewire` on real threads, with buffers of two entries: barrier_stress_test [CYCLES [BARRIER]] */
#include "barrier/mutants.h"
#include "base/units.h"
#include "collect/outcome.h"

enum { QUICK_CYCLES = 40, LEAST_SETUPS = 8, MOST_CYCLES_AT_ONCE = 50 };

static uint64_t wanted_cycles = QUICK_CYCLES;
static const Barrier *only_barrier;

/* Modes and mutators go round in turn; the rest is drawn. */
static Setup nth_setup(const Barrier *barrier, unsigned n) {
  static const char *const workloads[] = {"random:objects=3k,degree=2",
                                          "tree:objects=3k,layout=shuffled",
                                          "chain:objects=3k",
                                          "hash:objects=3k",
                                          "star:objects=3k",
                                          "lru:objects=3k,garbage=0.3",
                                          "tree:objects=3k,roots=300"};
  Random random = {n};
  Setup setup = {
      workloads[n % COUNT_OF(workloads)],
      n % 2 ? &concurrent_mode : &incremental_mode,
      barrier,
      .mutators = 1 + n / 2 % 4,
      .cycles = (unsigned)MIN(howmany(wanted_cycles, 2 * LEAST_SETUPS), MOST_CYCLES_AT_ONCE),
      .seed = n,
  };
  setup.markers = 1 + (unsigned)random_below(&random, 8);
  setup.termination = (unsigned)random_below(&random, 3);
  if (random_below(&random, 2) && !barrier->read_slot) setup.marker = &adaptive_marker;
  if (random_below(&random, 8) == 0) setup.allocator = &bump_allocator;
  return setup;
}

static Outcome stress(const Barrier *barrier) {
  Outcome total = {};
  for (unsigned n = 0; n < LEAST_SETUPS || total.cycles < wanted_cycles; n++) {
    Outcome outcome = run_setup(nth_setup(barrier, n));
    if (outcome.worst == STATUS_WRONG)
      fail_msg("%s went wrong in setup %u", barrier->choice.name, n);
    total.worst = MAX(total.worst, outcome.worst);
    total.cycles += outcome.cycles;
    total.lost += outcome.lost;
  }
  print_message("%s: %llu cycles, %llu objects lost\n", barrier->choice.name,
                (unsigned long long)total.cycles, (unsigned long long)total.lost);
  return total;
}

TEST(no_real_barrier_loses_an_object) {
  for (const Choice *const *row = barriers.rows; *row; row++) {
    const Barrier *barrier = (const Barrier *)*row;
    if (only_barrier && barrier != only_barrier) continue;
    if (barrier->invariant != INVARIANT_NONE) assert_int_equal(stress(barrier).worst, STATUS_OK);
  }
}

TEST(none_loses_objects_and_the_run_goes_on) {
  if (only_barrier && only_barrier != &none_barrier) skip();
  Outcome total = stress(&none_barrier);
  assert_int_equal(total.worst, STATUS_UNSAFE);
  assert_true(total.lost > 0);
}

TEST(a_barrier_without_its_main_step_is_reported_wrong) {
  Mutants mutants;
  list_mutants(&mutants);
  for (const Barrier *mutant = mutants.rows; mutant < mutants.rows + mutants.blatant; mutant++) {
    Outcome outcome = run_setup((Setup){"tree:objects=3k", .barrier = mutant, .cycles = 200});
    if (outcome.worst != STATUS_WRONG || outcome.lost == 0)
      fail_msg("%s passed without %s", mutant->choice.name, mutant->choice.summary);
  }
}

int main(int argc, char **argv) {
  Error error;
  if ((argc > 1 && !parse_count(argv[1], 1, UINT32_MAX, &wanted_cycles, &error)) ||
      (argc > 2 && !(only_barrier = choice_find(&barriers, argv[2], &error)))) {
    print_error("%s\n", error.message);
    return 2;
  }
  barrier_buffer.value = 2;
  pause_budget.value = 0.02;
  overhead_blocks.value = 0;
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(no_real_barrier_loses_an_object),
      cmocka_unit_test(none_loses_objects_and_the_run_goes_on),
      cmocka_unit_test(a_barrier_without_its_main_step_is_reported_wrong),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
