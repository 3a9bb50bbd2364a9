#include "platform/wait.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

enum {
  CROWDED_SPINS = 8,
  /* From the kernel's timer slack up to 0.8 ms: rare enough to cost a busy neighbour little. */
  SHORTEST_SLEEP_NS = 50000,
  SLEEP_DOUBLINGS = 4,
  /* Some 100 ns between polls, so that a poller does not keep taking the owner's cache line. */
  PAUSES_PER_SPIN = 4,
  /* Some 200 us: a wait that is longer than this hardly notices the cost of being woken. */
  SIGNAL_SPINS = 2000,
};

void wait_while(WaitWord *word, uint32_t value, uint64_t timeout_ns) {
  struct timespec timeout = {(time_t)(timeout_ns / 1000000000), (long)(timeout_ns % 1000000000)};
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, timeout_ns ? &timeout : nullptr);
}

void wake(WaitWord *word, unsigned threads) {
  syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, threads);
}

void wait_spin(void) {
  for (unsigned i = 0; i < PAUSES_PER_SPIN; i++) {
#if defined(__x86_64__)
    __builtin_ia32_pause();
#else
    __asm__ volatile("isb");
#endif
  }
}

void backoff_wait(Backoff *backoff, WaitWord *word, uint32_t value) {
  if (!backoff->crowded || backoff->turns < CROWDED_SPINS)
    wait_spin();
  else
    wait_while(word, value, SHORTEST_SLEEP_NS << (backoff->turns - CROWDED_SPINS));
  backoff->turns = MIN(backoff->turns + 1, CROWDED_SPINS + SLEEP_DOUBLINGS);
}

/* Sequentially consistent: the writer sees the sleeper, or the sleeper sees the new word. */
void signal_await(Signal *signal, uint32_t value, bool spins, uint64_t timeout_ns) {
  for (unsigned turn = 0; spins && turn < SIGNAL_SPINS; turn++) {
    if (atomic_load(&signal->word) != value) return;
    wait_spin();
  }
  atomic_fetch_add(&signal->sleepers, 1);
  if (atomic_load(&signal->word) == value) wait_while(&signal->word, value, timeout_ns);
  atomic_fetch_sub(&signal->sleepers, 1);
}

void signal_notify(Signal *signal) {
  if (atomic_load(&signal->sleepers) > 0) wake_all(&signal->word);
}
