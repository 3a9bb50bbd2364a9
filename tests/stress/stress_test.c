/* Random trials on real threads: no wrong mark, no hang and no leak. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "stress/campaign.h"
#include "support/test.h"

/* The linker sends grayset's own calls of each function through a wrapper, which counts what is
 * held. LeakSanitizer would see neither a mapping nor a thread. */
static _Atomic long mappings, threads, blocks;

#define WRAP(result, name, ...)                                \
  result real_##name(__VA_ARGS__) __asm__("__real_" #name);    \
  result wrapped_##name(__VA_ARGS__) __asm__("__wrap_" #name); \
  result wrapped_##name(__VA_ARGS__)

WRAP(void *, pages_map, size_t bytes, const PageSize *size, Error *error) {
  void *pages = real_pages_map(bytes, size, error);
  mappings += pages != nullptr;
  return pages;
}

WRAP(void, pages_unmap, void *pages, size_t bytes) {
  mappings -= pages != nullptr;
  real_pages_unmap(pages, bytes);
}

WRAP(int, pthread_create, pthread_t *thread, const pthread_attr_t *attributes,
     void *(*start)(void *), void *argument) {
  int failure = real_pthread_create(thread, attributes, start, argument);
  threads += !failure;
  return failure;
}

WRAP(int, pthread_join, pthread_t thread, void **result) {
  int failure = real_pthread_join(thread, result);
  threads -= !failure;
  return failure;
}

/* Relaxed, since workers allocate too, and counting must add no ordering that could hide a race. */
static void *count_blocks(void *block, long change) {
  if (block) atomic_fetch_add_explicit(&blocks, change, memory_order_relaxed);
  return block;
}

WRAP(void *, malloc, size_t bytes) { return count_blocks(real_malloc(bytes), 1); }
WRAP(void *, calloc, size_t count, size_t bytes) {
  return count_blocks(real_calloc(count, bytes), 1);
}
WRAP(void *, aligned_alloc, size_t alignment, size_t bytes) {
  return count_blocks(real_aligned_alloc(alignment, bytes), 1);
}
WRAP(void *, realloc, void *block, size_t bytes) {
  return count_blocks(real_realloc(block, bytes), !block);
}
WRAP(void *, reallocarray, void *block, size_t count, size_t bytes) {
  return count_blocks(real_reallocarray(block, count, bytes), !block);
}
WRAP(void, free, void *block) { real_free(count_blocks(block, -1)); }

static bool run_without_leaks(Trial *trial, Error *error) {
  mappings = threads = blocks = 0;
  if (!trial_run(trial, error)) return false;
  return !(mappings || threads || blocks) ||
         error_set(error, "leaked %ld mappings, %ld threads and %ld blocks", mappings, threads,
                   blocks);
}

static Campaign campaign = {
    .cycles = 1000,
    .limits = {.objects = 8192, .threads = 64, .cycles = 20, .mutators = 4, .mode_odds = 2},
    .run = run_without_leaks};

TEST(random_trials_give_no_wrong_mark_hang_or_leak) { campaign_run(&campaign); }

static bool leaky_run(const Invocation *invocation, Recorder *recorder, Error *error) {
  return pages_map(1, &small_pages, error) && stw_mode.run(invocation, recorder, error);
}

TEST(a_leak_fails_the_trial) {
  Mode leaky = stw_mode;
  leaky.run = leaky_run;
  Trial trial = trial_draw(0, (TrialLimits){10, 2, 1, 1, 1});
  trial.mode = &leaky;
  Error error;
  assert_fails_with(run_without_leaks(&trial, &error), &error, "leaked 1 mappings, 0 threads");
  trial_free(&trial);
}

int main(int count, char **arguments) {
#if defined(THREAD_SANITIZER)
  /* A cycle is far slower here, and a race need not do harm to be seen. */
  campaign.cycles = 150;
  campaign.limits.cycles = 2;
#endif
  campaign_read_arguments(&campaign, count, arguments);
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_teardown(random_trials_give_no_wrong_mark_hang_or_leak, campaign_teardown),
      cmocka_unit_test(a_leak_fails_the_trial),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
