/* Both signals are sequentially consistent, as signal_notify needs; that also orders the rest. */
#include "collect/safepoint.h"

void safepoint_ask(Safepoint *safepoint, Mutator *self, SafepointAction action,
                   Afterwards afterwards) {
  Collector *collector = safepoint->collector;
  safepoint->action = action;
  safepoint->afterwards = afterwards;
  atomic_store(&safepoint->unanswered.word, collector->mutator_count - (self != nullptr));
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    Mutator *mutator = &collector->mutators[i];
    if (mutator == self) continue;
    atomic_store(&mutator->request.word, 1);
    signal_notify(&mutator->request);
  }
  if (self && action) action(self, safepoint->context);
  for (uint32_t left; (left = atomic_load(&safepoint->unanswered.word)) > 0;)
    signal_await(&safepoint->unanswered, left, !collector->marking->crowded, 0);
}

void safepoint_answer(Safepoint *safepoint, Mutator *mutator) {
  if (!mutator_is_wanted(mutator)) return;
  bool crowded = safepoint->collector->marking->crowded;
  for (Afterwards afterwards = THEN_STAY; afterwards != THEN_RUN;) {
    while (!atomic_load(&mutator->request.word))
      signal_await(&mutator->request, 0, afterwards == THEN_STAY && !crowded, 0);
    atomic_store(&mutator->request.word, 0);
    afterwards = safepoint->afterwards;
    if (safepoint->action) safepoint->action(mutator, safepoint->context);
    if (atomic_fetch_sub(&safepoint->unanswered.word, 1) == 1)
      signal_notify(&safepoint->unanswered);
  }
}
