/* Waiting for another thread: spinning while that is cheap, sleeping when it is not. */
#pragma once

#include <stdatomic.h>

#include "base/common.h"

typedef _Atomic uint32_t WaitWord;

/* Sleeps while *word == value, for at most `timeout_ns` if that is not 0. May return early. */
void wait_while(WaitWord *word, uint32_t value, uint64_t timeout_ns);
void wake(WaitWord *word, unsigned threads);
static inline void wake_all(WaitWord *word) { wake(word, MAX_THREADS); }

/* One turn of a spin loop. */
void wait_spin(void);

/* A thread that polls for something. */
typedef struct {
  /* There are more threads than CPUs, so a spinning thread may be starving a busy one. */
  bool crowded;
  unsigned turns;
} Backoff;

/* One turn of polling. When crowded it sleeps, a little longer each time, unless *word != value. */
void backoff_wait(Backoff *backoff, WaitWord *word, uint32_t value);

/* A word that threads wait on, and whose writer makes a system call only if one of them sleeps. */
typedef struct {
  WaitWord word, sleepers;
} Signal;

/* Waits while the word is `value`: spins for a while if `spins`, then sleeps as wait_while does. */
void signal_await(Signal *signal, uint32_t value, bool spins, uint64_t timeout_ns);
/* Call it after changing the word with a sequentially consistent operation. */
void signal_notify(Signal *signal);
