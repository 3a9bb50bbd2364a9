/* A token goes round the ring of workers, with no shared counter (after Dijkstra, Feijen and van
 * Gasteren, 1983). Only an idle worker passes it on.
 *
 * A victim does not know that it was robbed, so it cannot taint the token as a sender of work
 * would. It takes two laps instead: one that finds each worker idle, and one that finds that each
 * has stayed idle since. Between those laps all were idle at once. */
#include "mark/termination/termination.h"
#include "platform/wait.h"

/* A mailbox holds one of these, or TOKEN plus the number of clean visits in a row. */
enum { EMPTY, OVER, TOKEN };

typedef struct {
  alignas(CACHE_LINE) WaitWord word;
} Mailbox;

static void token_reset(void *state, unsigned threads) {
  Mailbox *mailboxes = state;
  for (unsigned i = 0; i < threads; i++) atomic_store(&mailboxes[i].word, i == 0 ? TOKEN : EMPTY);
}

static void send(const Marking *marking, Mailbox *mailbox, uint32_t message) {
  atomic_store(&mailbox->word, message);
  if (marking->crowded) wake(&mailbox->word, 1);
}

static bool token_offer(void *state, Worker *worker) {
  const Marking *marking = worker->marking;
  unsigned threads = marking->options.threads;
  Mailbox *mailboxes = state, *own = &mailboxes[worker->index];
  Backoff backoff = {marking->crowded};
  for (bool stayed_idle = false;;) {
    uint32_t message = atomic_load(&own->word);
    if (message == OVER) return true;
    if (message != EMPTY) {
      uint32_t clean_visits = stayed_idle ? message - TOKEN + 1 : 0;
      if (clean_visits == threads) break;
      stayed_idle = true;
      atomic_store(&own->word, EMPTY);
      send(marking, &mailboxes[(worker->index + 1) % threads], TOKEN + clean_visits);
    }
    if (marking_has_work(marking)) return false;
    backoff_wait(&backoff, &own->word, EMPTY);
  }
  for (unsigned i = 0; i < threads; i++) send(marking, &mailboxes[i], OVER);
  return true;
}

const Termination token_termination = {
    {"token", "a token goes twice round a ring of idle workers; no shared counter"},
    MAX_THREADS * sizeof(Mailbox),
    token_reset,
    token_offer,
};
