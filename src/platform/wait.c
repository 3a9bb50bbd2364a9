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
};

void wait_while(WaitWord *word, uint32_t value, uint64_t timeout_ns) {
  struct timespec timeout = {(time_t)(timeout_ns / 1000000000), (long)(timeout_ns % 1000000000)};
  syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, timeout_ns ? &timeout : NULL);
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
