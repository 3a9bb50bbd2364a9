/* The incremental and concurrent modes: the pacer, the programs, and what is recorded. */
#include "collect/mutator.h"
#include "collect/outcome.h"

static const Mode *const both_modes[] = {&incremental_mode, &concurrent_mode};
static const Allocator *const both_allocators[] = {&jemalloc_allocator, &bump_allocator};

static int set_defaults(void **) {
  overhead_blocks.value = 0;
  block_steps.value = 2000;
  heap_growth.value = store_rate.value = allocation_rate.value = 1;
  parked_fraction.value = pause_budget.value = 0.5;
  return 0;
}

static void assert_same_operations(MutatorSample a, MutatorSample b) {
  assert_true(a.loads > 0 && a.stores > 0 && a.allocations > 0);
  assert_int_equal(a.loads, b.loads);
  assert_int_equal(a.stores, b.stores);
  assert_int_equal(a.allocations, b.allocations);
}

TEST(every_barrier_gets_the_same_operations_and_goal) {
  for (const Choice *const *program = mutator_programs.rows; *program; program++) {
    Setup setup = {.program = (const MutatorProgram *)*program, .cycles = 2};
    Outcome first = run_setup(setup);
    for (const Choice *const *barrier = barriers.rows; *barrier; barrier++) {
      setup.barrier = (const Barrier *)*barrier;
      setup.mode = both_modes[(barrier - barriers.rows) % 2];
      Outcome outcome = run_setup(setup);
      assert_true(outcome.worst <= STATUS_UNSAFE);
      assert_same_operations(first.phases[PHASE_COLLECTING], outcome.phases[PHASE_COLLECTING]);
      assert_int_equal(first.goal_bytes, outcome.goal_bytes);
    }
  }
}

TEST(churn_stays_under_the_goal_and_reuses_memory) {
  for (unsigned i = 0; i < 4; i++) {
    Outcome outcome = run_setup((Setup){"tree:objects=20k,garbage=0.2", both_modes[i % 2],
                                        .program = &churn_program,
                                        .allocator = both_allocators[i / 2], .cycles = 20});
    assert_int_equal(outcome.worst, STATUS_OK);
    assert_true(outcome.cycles >= 20);
    assert_int_equal(outcome.least_live, outcome.most_live);
    assert_in_range(outcome.most_heap_bytes, outcome.goal_bytes / 10 * 9,
                    outcome.goal_bytes / 10 * 11);
    assert_true(outcome.footprint_bytes < outcome.goal_bytes + 2 * HUGE_PAGE_BYTES);
  }
}

TEST(racing_mutators_keep_all_of_the_graph) {
  Outcome outcome = run_setup((Setup){"chain:objects=500", &concurrent_mode, .mutators = 4});
  assert_int_equal(outcome.worst, STATUS_OK);
  assert_true(outcome.least_live > 500);
  assert_int_equal(outcome.least_live, outcome.most_live);
}

TEST(a_mutator_that_outruns_the_collector_stalls) {
  heap_growth.value = pause_budget.value = 0.01;
  for (size_t i = 0; i < COUNT_OF(both_modes); i++) {
    Outcome outcome = run_setup(
        (Setup){"chain:objects=200k,layout=shuffled", both_modes[i], .program = &churn_program});
    assert_int_equal(outcome.worst, STATUS_OK);
    assert_true(outcome.pauses[PAUSE_STALL] > 0);
    assert_true(outcome.most_heap_bytes < outcome.goal_bytes / 100 * 101);
  }
}

TEST(each_cycle_has_its_pauses) {
  Outcome outcome = run_setup((Setup){.barrier = &dijkstra_barrier});
  assert_int_equal(outcome.pauses[PAUSE_START], outcome.cycles);
  assert_int_equal(outcome.pauses[PAUSE_FINAL], outcome.cycles);
  assert_true(outcome.pauses[PAUSE_HANDSHAKE] >= 2 * outcome.cycles);
  assert_true(outcome.pauses[PAUSE_SLICE] > outcome.cycles);
  assert_int_equal(outcome.pauses[PAUSE_ASSIST] + outcome.pauses[PAUSE_FULL], 0);
}

TEST(the_check_is_no_part_of_the_final_pause) {
  Outcome outcome = run_setup((Setup){"random:objects=100k", .cycles = 4});
  assert_true(outcome.shortest_final_ns < outcome.check_ns / outcome.cycles / 4);
}

TEST(rates_scale_the_operations) {
  Setup setup = {.program = &churn_program, .cycles = 1};
  MutatorSample normal = run_setup(setup).phases[PHASE_COLLECTING];
  store_rate.value = 0;
  allocation_rate.value = 0.25;
  MutatorSample slow = run_setup(setup).phases[PHASE_COLLECTING];
  assert_in_range(slow.allocations, normal.allocations - 1, normal.allocations + 1);
  assert_int_equal(slow.stores, 2 * slow.allocations);
  assert_true(normal.stores > slow.stores && slow.loads > 2 * normal.loads);
}

static uint64_t slow_paths_at(const Barrier *barrier, double fraction) {
  parked_fraction.value = fraction;
  Outcome outcome = run_setup((Setup){.barrier = barrier, .cycles = 1});
  assert_true(outcome.worst <= STATUS_UNSAFE);
  assert_int_equal(outcome.phases[PHASE_IDLE].slow_paths, 0);
  for (MutatorPhase phase = PHASE_IDLE; phase <= PHASE_MARKING; phase++)
    assert_true(outcome.phases[phase].wall_ns > 0 && outcome.phases[phase].baseline_ns > 0);
  return outcome.phases[PHASE_MARKING].slow_paths;
}

TEST(the_parked_fraction_decides_how_often_a_barrier_acts) {
  overhead_blocks.value = 2;
  const Barrier *const looking[] = {&dijkstra_barrier, &steele_barrier, &yuasa_barrier,
                                    &hybrid_barrier, &load_barrier};
  for (size_t i = 0; i < COUNT_OF(looking); i++) {
    assert_true(slow_paths_at(looking[i], 0.5) > 0);
    assert_int_equal(slow_paths_at(looking[i], 1), 0);
  }
  assert_true(slow_paths_at(&satb_barrier, 1) > 0);
  assert_int_equal(slow_paths_at(&card_barrier, 0.5), 0);
}

TEST(timing_a_barrier_alone_leaves_the_heap_as_it_was) {
  Outcome without = run_setup((Setup){.barrier = &load_barrier, .cycles = 1});
  overhead_blocks.value = 2;
  Outcome with = run_setup((Setup){.barrier = &load_barrier, .cycles = 1});
  assert_same_operations(without.phases[PHASE_COLLECTING], with.phases[PHASE_COLLECTING]);
  assert_int_equal(without.most_live, with.most_live);
}

TEST(a_heap_of_one_object_is_enough) {
  overhead_blocks.value = 2;
  for (const Choice *const *program = mutator_programs.rows; *program; program++) {
    Setup setup = {"star:objects=1", .program = (const MutatorProgram *)*program, .cycles = 1};
    assert_int_equal(run_setup(setup).worst, STATUS_OK);
  }
}

static size_t hoard(Mutator *mutator, size_t steps) {
  size_t taken = 0;
  for (Slot *list = mutator->state.stack; taken < steps && !mutator_is_due(mutator); taken++) {
    Object *cell = plain_allocate(mutator, CELL_SLOTS);
    slot_store(&cell->slots[0], *list);
    *list = cell;
  }
  return taken;
}

TEST(a_program_that_outgrows_the_goal_is_stopped) {
  Barrier hoarding = satb_barrier;
  hoarding.run = hoard;
  for (size_t i = 0; i < COUNT_OF(both_modes); i++) {
    Outcome outcome;
    Error error;
    assert_fails_with(try_setup((Setup){nullptr, both_modes[i], &hoarding}, &outcome, &error),
                      &error, "raise --heap-growth");
  }
}

TEST(nonsense_is_refused_with_the_reason) {
  Outcome outcome;
  Error error;
  assert_fails_with(try_setup((Setup){.marker = &serial_marker}, &outcome, &error), &error,
                    "serial needs a heap that stands still; use --marker adaptive or chase-lev");
  Setup coloured = {.barrier = &load_barrier, .marker = &adaptive_marker};
  assert_fails_with(try_setup(coloured, &outcome, &error), &error,
                    "cannot mask and heal; use --marker chase-lev");
  assert_fails_with(try_setup((Setup){.mutators = MAX_THREADS}, &outcome, &error), &error, "limit");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup(every_barrier_gets_the_same_operations_and_goal, set_defaults),
      cmocka_unit_test_setup(churn_stays_under_the_goal_and_reuses_memory, set_defaults),
      cmocka_unit_test_setup(racing_mutators_keep_all_of_the_graph, set_defaults),
      cmocka_unit_test_setup(a_mutator_that_outruns_the_collector_stalls, set_defaults),
      cmocka_unit_test_setup(each_cycle_has_its_pauses, set_defaults),
      cmocka_unit_test_setup(the_check_is_no_part_of_the_final_pause, set_defaults),
      cmocka_unit_test_setup(rates_scale_the_operations, set_defaults),
      cmocka_unit_test_setup(the_parked_fraction_decides_how_often_a_barrier_acts, set_defaults),
      cmocka_unit_test_setup(timing_a_barrier_alone_leaves_the_heap_as_it_was, set_defaults),
      cmocka_unit_test_setup(a_heap_of_one_object_is_enough, set_defaults),
      cmocka_unit_test_setup(a_program_that_outgrows_the_goal_is_stopped, set_defaults),
      cmocka_unit_test_setup(nonsense_is_refused_with_the_reason, set_defaults),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
