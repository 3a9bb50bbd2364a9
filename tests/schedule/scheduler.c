#include "schedule/scheduler.h"

#include <errno.h>
#include <linux/futex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include "base/random.h"
#include "schedule/hooks.h"

enum { MOST_THREADS = 128, STACK_BYTES = 1 << 19, SECOND_NS = 1000000000 };
constexpr uint64_t never = UINT64_MAX;

typedef struct {
  ucontext_t context;
  void *(*start)(void *), *value; /* its argument, and then its result */
  bool exists, finished;
  const void *awaited; /* the futex, mutex or thread that it waits for, if any */
  uint64_t ready_ns;   /* it does not run before then */
} Thread;

static alignas(16) char stacks[MOST_THREADS][STACK_BYTES];

static struct {
  Thread threads[MOST_THREADS], *current;
  unsigned count;
  ucontext_t caller;
  const char *fault;
  Random random;
  uint64_t now_ns, most_steps, turn_ends;
  unsigned turn_shift, stall_odds, step_ns; /* each run has a temper of its own */
  Interleaving interleaving;
} run;

static bool one_in(uint64_t odds) { return random_below(&run.random, odds) == 0; }

/* Small values and large ones are alike likely. */
static uint64_t up_to_power(unsigned shift) {
  return 1 + random_below(&run.random, (uint64_t)1 << random_below(&run.random, shift + 1));
}

[[noreturn]] static void stop(const char *fault) {
  run.fault = fault;
  setcontext(&run.caller);
  abort();
}

/* Any thread that is ready. When none is, time leaps to the first that will be. */
static Thread *choose_thread(void) {
  for (;;) {
    Thread *ready[MOST_THREADS];
    unsigned count = 0;
    uint64_t soonest = never;
    for (Thread *thread = run.threads; thread < run.threads + run.count; thread++) {
      if (thread->ready_ns <= run.now_ns) ready[count++] = thread;
      soonest = MIN(soonest, thread->ready_ns);
    }
    if (count > 0) return ready[random_below(&run.random, count)];
    if (soonest == never) stop("deadlock: every thread waits for another");
    run.now_ns = soonest;
  }
}

static void switch_threads(void) {
  Thread *from = run.current, *to = run.current = choose_thread();
  Interleaving *interleaving = &run.interleaving;
  run.turn_ends = interleaving->steps + up_to_power(run.turn_shift);
  if (from == to) return;
  interleaving->switches++;
  interleaving->fingerprint = random_mix(interleaving->fingerprint +
                                         interleaving->steps * MOST_THREADS + (to - run.threads));
  swapcontext(&from->context, &to->context);
}

static void suspend(const void *awaited, uint64_t until_ns) {
  Thread *self = run.current;
  self->awaited = awaited;
  self->ready_ns = until_ns;
  switch_threads();
  self->awaited = nullptr;
}

static void resume(const void *awaited, unsigned most) {
  size_t first = random_below(&run.random, run.count);
  for (size_t i = 0; i < run.count && most > 0; i++) {
    Thread *thread = &run.threads[(first + i) % run.count];
    if (thread->awaited != awaited) continue;
    thread->awaited = nullptr;
    thread->ready_ns = run.now_ns;
    most--;
  }
}

void schedule_point(void) {
  if (!run.current) return;
  run.now_ns += run.step_ns;
  if (++run.interleaving.steps > run.most_steps) stop("livelock: the threads run on and on");
  if (run.interleaving.steps < run.turn_ends) return;
  /* Many faults need one thread to stand still while the others get a long way. */
  suspend(nullptr, run.now_ns + (one_in(run.stall_odds) ? run.step_ns * up_to_power(14) : 0));
}

static void thread_main(void) {
  Thread *self = run.current;
  self->value = self->start(self->value);
  self->finished = true;
  if (self == run.threads) {
    for (unsigned i = 1; i < run.count; i++)
      if (run.threads[i].exists) stop("leak: a thread was never joined");
    stop(nullptr);
  }
  resume(self, 1);
  suspend(nullptr, never);
}

static void prepare_context(ucontext_t *context, void *stack) {
  getcontext(context);
  context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
  makecontext(context, thread_main, 0);
}

int schedule_create(pthread_t *thread, const pthread_attr_t *, void *(*start)(void *),
                    void *argument) {
  unsigned index = 0;
  while (index < run.count && run.threads[index].exists) index++;
  if (index == MOST_THREADS) return EAGAIN;
  run.count = MAX(run.count, index + 1);
  run.threads[index] = (Thread){.start = start, .value = argument, .exists = true};
  *thread = index;
  prepare_context(&run.threads[index].context, stacks[index]);
  return 0;
}

int schedule_join(pthread_t thread, void **result) {
  Thread *joined = &run.threads[thread];
  while (!joined->finished) suspend(joined, never);
  joined->exists = false;
  if (result) *result = joined->value;
  return 0;
}

/* A mutex starts as zeros, and its first byte now says whether it is held. */
int schedule_lock(pthread_mutex_t *mutex) {
  schedule_point();
  while (*(char *)mutex) suspend(mutex, never);
  *(char *)mutex = true;
  return 0;
}

int schedule_unlock(pthread_mutex_t *mutex) {
  schedule_point();
  *(char *)mutex = false;
  resume(mutex, 1);
  return 0;
}

int schedule_cpu_clock(pthread_t, clockid_t *clock) {
  *clock = CLOCK_THREAD_CPUTIME_ID;
  return 0;
}

/* Reading it is a step, so that a loop which waits for a time ends. */
int schedule_clock(clockid_t, struct timespec *time) {
  schedule_point();
  *time = (struct timespec){(time_t)(run.now_ns / SECOND_NS), (long)(run.now_ns % SECOND_NS)};
  return 0;
}

long schedule_futex(long number, ...) {
  if (number != SYS_futex) stop("a system call that the scheduler does not know");
  va_list arguments;
  va_start(arguments, number);
  const uint32_t *word = va_arg(arguments, const uint32_t *);
  bool waits = va_arg(arguments, int) == FUTEX_WAIT_PRIVATE;
  uint32_t value = va_arg(arguments, uint32_t);
  const struct timespec *timeout = waits ? va_arg(arguments, const struct timespec *) : nullptr;
  va_end(arguments);

  schedule_point();
  if (!waits)
    resume(word, value);
  else if (*word == value && !one_in(16)) /* a wait may return for no reason */
    suspend(word, timeout ? run.now_ns + timeout->tv_sec * SECOND_NS + timeout->tv_nsec : never);
  return 0;
}

bool schedule_run(uint64_t seed, uint64_t most_steps, void *(*start)(void *), void *argument,
                  Interleaving *interleaving, Error *error) {
  run.count = 0;
  run.random.state = random_mix(~seed);
  run.now_ns = SECOND_NS;
  run.most_steps = most_steps;
  run.turn_ends = 0;
  run.turn_shift = random_below(&run.random, 10);
  run.stall_odds = 8 * up_to_power(8);
  run.step_ns = 4 * up_to_power(6);
  run.interleaving = (Interleaving){};

  schedule_create(&(pthread_t){}, nullptr, start, argument);
  run.current = run.threads;
  swapcontext(&run.caller, &run.current->context);
  run.current = nullptr;
  *interleaving = run.interleaving;
  return !run.fault || error_set(error, "%s", run.fault);
}
