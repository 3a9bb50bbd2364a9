/* Keeps an interrupt out of a step that must not be left half done. */
#pragma once

#include <signal.h>
#include <stddef.h>

/* Returns what signals_restore takes. */
static inline sigset_t signals_hold(void) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  return before;
}

static inline void signals_restore(const sigset_t *before) {
  pthread_sigmask(SIG_SETMASK, before, nullptr);
}
