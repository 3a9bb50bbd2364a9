#include "support/shrunk_adaptive.h"

#include "mark/adaptive/adaptive.h"
#include "mark/markers/markers.h"

static Random choices;

/* Small values and large ones are alike likely. */
static size_t up_to_power(unsigned shift) {
  return 1 + random_below(&choices, (uint64_t)1 << random_below(&choices, shift + 1));
}

static const Kernels *supported_kernels(void) {
  const Kernels *chosen = nullptr;
  for (size_t i = 0, supported = 0; all_kernels[i]; i++)
    if (all_kernels[i]->supported() && random_below(&choices, ++supported) == 0)
      chosen = all_kernels[i];
  return chosen;
}

static bool create(Marking *marking, Error *error) {
  Tuning tuning = adaptive_tuning(marking);
  tuning.stint = up_to_power(8);
  tuning.narrow = 1 + up_to_power(5);
  tuning.share = 1 + up_to_power(7);
  tuning.wide = 1 + up_to_power(12);
  tuning.apart_credit = up_to_power(12);
  tuning.spell = up_to_power(6);
  tuning.run_credit = up_to_power(12);
  tuning.run_length = up_to_power(5);
  tuning.chunk_words = HARVEST_WORDS * up_to_power(3);
  tuning.piece_slots = (size_t)1 << up_to_power(3);
  tuning.relay_after = up_to_power(1);
  tuning.slow_hop_ns = random_below(&choices, 2) * 1000000;
  tuning.step_ns = random_below(&choices, 2) ? 1 : 1000000;
  tuning.alone_ns = 0;
  tuning.shares_prefetching = marking->options.threads > 1;
  tuning.marks_are_cached = random_below(&choices, 2);
  tuning.runners = marking->options.threads;
  tuning.scout_credit = up_to_power(6);
  tuning.block_shift = (unsigned)up_to_power(3);
  tuning.trail_bytes = 4096 * up_to_power(8);
  tuning.bin_shift = 5 + (unsigned)up_to_power(3);
  tuning.bin_capacity = random_below(&choices, 2) * up_to_power(6);
  if (random_below(&choices, 4) == 0) tuning.lanes = 1 + random_below(&choices, tuning.lanes);
  tuning.may_part = tuning.shares_prefetching && tuning.lanes == marking->options.threads;
  return adaptive_create(marking, &tuning, supported_kernels(), error);
}

const Marker *shrunk_adaptive(uint64_t seed) {
  static Marker marker;
  marker = adaptive_marker;
  marker.create = create;
  marker.most_threads = nullptr;
  choices.state = random_mix(seed);
  return &marker;
}
