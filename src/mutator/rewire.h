/* Moves references from object to object, which is how objects get lost.
 *
 * It borrows the reference that the walk has just followed: it nulls the slot, and keeps the target
 * in a cell or only on its stack. Later it puts the reference back. So the live size stays as it
 * is, and the graph keeps its shape, even when mutators race for one slot. */
#pragma once

#include "mutator/steps.h"

/* A loan has an owner, a note of the slot, and a holder. An even loan's holder is a cell; an odd
 * loan's is the target itself. */
enum { LOANS = 32, STACK_OWNERS = WALKERS, STACK_HOLDERS = STACK_OWNERS + LOANS };
enum { NOTE_SLOTS = FIRST_FREE_NOTE };

static inline bool rewire_prepare(Mutator *mutator) {
  mutator->state.depth = STACK_HOLDERS + LOANS;
  for (size_t loan = 0; loan < LOANS; loan += 2)
    if (!(mutator->state.stack[STACK_HOLDERS + loan] = plain_allocate(mutator, CELL_SLOTS)))
      return false;
  return true;
}

ALWAYS_INLINE Object *borrowed(Mutator *mutator, Access access, size_t loan) {
  Object *holder = mutator->state.stack[STACK_HOLDERS + loan];
  return loan % 2 ? holder : load(mutator, access, holder, 0);
}

/* Loans cut the graph apart, so walks start behind the cuts as often as at the roots. */
ALWAYS_INLINE Object *rewire_restart(Mutator *mutator, Access access) {
  size_t loan = choose(mutator, 2 * LOANS);
  return loan < LOANS ? borrowed(mutator, access, loan) : any_root(mutator, access);
}

/* Pairs of loans are renewed at rates that halve from one pair to the next, so some last for a few
 * steps and some for a whole cycle. */
static inline size_t choose_loan(Mutator *mutator) {
  uint64_t bits = random_next(&mutator->state.random);
  return 2 * (size_t)__builtin_ctzll(bits | 1 << (LOANS / 2 - 1)) + (bits >> 63);
}

ALWAYS_INLINE void rewire_store(Mutator *mutator, Access access, Hop hop) {
  if (!hop.target) return;
  ProgramState *state = &mutator->state;
  size_t loan = choose_loan(mutator);
  Object *owner = state->stack[STACK_OWNERS + loan];
  if (owner)
    store(mutator, access, owner, state->notes[NOTE_SLOTS + loan], borrowed(mutator, access, loan));
  state->stack[STACK_OWNERS + loan] = hop.source;
  state->notes[NOTE_SLOTS + loan] = hop.slot;
  if (loan % 2)
    state->stack[STACK_HOLDERS + loan] = hop.target;
  else
    store(mutator, access, state->stack[STACK_HOLDERS + loan], 0, hop.target);
  store(mutator, access, hop.source, hop.slot, nullptr);
}

/* Moves a borrowed reference to a new cell, and drops the old one. */
ALWAYS_INLINE void rewire_allocate(Mutator *mutator, Access access, Hop) {
  size_t loan = 2 * choose(mutator, LOANS / 2);
  Object *cell = new_cell(mutator, access, borrowed(mutator, access, loan));
  if (cell) mutator->state.stack[STACK_HOLDERS + loan] = cell;
}

static const Behaviour rewire_behaviour = {rewire_restart, rewire_store, rewire_allocate};
