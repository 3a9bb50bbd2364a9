#include "mark/adaptive/pace.h"

#include "support/test.h"

/* How many of these stints use bursts, when each pace costs this much. */
static unsigned bursts_in(Pace *pace, unsigned stints, double even_cost, double burst_cost) {
  unsigned count = 0;
  for (; stints > 0; stints--, pace->stints++) {
    bool bursts = pace_begin(pace);
    count += bursts;
    if (pace_is_timed(pace)) pace_judge(pace, bursts ? burst_cost : even_cost);
  }
  return count;
}

TEST(the_slower_pace_gets_only_its_trials) {
  Pace pace = {};
  assert_int_equal(bursts_in(&pace, 100 * TRIAL_EVERY, 1, 2), 100);
  pace = (Pace){};
  bursts_in(&pace, TRIAL_EVERY, 2, 1);
  assert_int_equal(bursts_in(&pace, 100 * TRIAL_EVERY, 2, 1), 100 * (TRIAL_EVERY - 1));
}

TEST(a_long_lead_outlasts_a_spoiled_trial_but_not_a_change_of_load) {
  for (int bursts_lead = 0; bursts_lead < 2; bursts_lead++) {
    double even = bursts_lead ? 2 : 1, burst = 3 - even;
    unsigned as_before = bursts_lead ? TRIAL_EVERY - 1 : 1;
    Pace pace = {};
    bursts_in(&pace, 100 * TRIAL_EVERY, even, burst);
    bursts_in(&pace, TRIAL_EVERY, 3 - even, 3 - burst);
    assert_int_equal(bursts_in(&pace, TRIAL_EVERY, even, burst), as_before);
    bursts_in(&pace, MOST_VOTES * TRIAL_EVERY, 3 - even, 3 - burst);
    assert_int_equal(bursts_in(&pace, TRIAL_EVERY, 3 - even, 3 - burst), TRIAL_EVERY - as_before);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_slower_pace_gets_only_its_trials),
      cmocka_unit_test(a_long_lead_outlasts_a_spoiled_trial_but_not_a_change_of_load),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
