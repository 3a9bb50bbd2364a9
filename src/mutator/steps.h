/* What programs are made of: counted loads and stores, and a walk over the workload's graph.
 *
 * A program's choices depend only on its random numbers and the graph, never on an address or a
 * colour, so every barrier gets the same operations. */
#pragma once

#include "collect/collector.h"

ALWAYS_INLINE Object *load(Mutator *mutator, Access access, Object *source, size_t slot) {
  mutator->operations.loads++;
  return access.load(mutator, source, &source->slots[slot]);
}

ALWAYS_INLINE void store(Mutator *mutator, Access access, Object *source, size_t slot,
                         Object *value) {
  mutator->operations.stores++;
  access.store(mutator, source, &source->slots[slot], value);
}

/* A new cell whose first slot holds the value, or nullptr. */
ALWAYS_INLINE Object *new_cell(Mutator *mutator, Access access, Object *value) {
  Object *cell = access.allocate(mutator, CELL_SLOTS);
  if (unlikely(!cell)) return nullptr;
  mutator->operations.allocations++;
  mutator->operations.stores++;
  access.initialise(mutator, cell, &cell->slots[0], value);
  return cell;
}

static inline size_t choose(Mutator *mutator, size_t bound) {
  return random_below(&mutator->state.random, bound);
}

/* A random global root, or nullptr if there is none. */
ALWAYS_INLINE Object *any_root(Mutator *mutator, Access access) {
  const Heap *heap = mutator->agent.cache.heap;
  if (heap->root_count == 0) return nullptr;
  mutator->operations.loads++;
  return access.load(mutator, nullptr, &heap->roots[choose(mutator, heap->root_count)]);
}

enum {
  /* The first slots of the stack, each with a note. They take turns, as independent work would. */
  WALKERS = 8,
  NOTE_TURN = WALKERS,
  FIRST_FREE_NOTE,
  /* A walker starts again after so many null or leaf targets in a row. */
  MOST_DEAD_ENDS = 6,
  /* Walker i also does so every 2^(4 + 3i) steps or so: some stay near the roots, some go deep, and
   * none is caught in a small cycle for good. */
  LEAST_PATIENCE_BITS = 4,
  PATIENCE_BITS_PER_WALKER = 3,
};

/* One step of a walker. `source` is nullptr if it had nowhere to go. */
typedef struct {
  Object *source, *target;
  uint32_t slot;
} Hop;

/* Where a walker starts again: an object of the workload, or nullptr. */
typedef Object *(*Restart)(Mutator *mutator, Access access);

ALWAYS_INLINE Hop walk(Mutator *mutator, Access access, Restart restart) {
  ProgramState *state = &mutator->state;
  unsigned walker = state->notes[NOTE_TURN]++ % WALKERS;
  uint64_t bits = random_next(&state->random);
  uint64_t patience = (uint64_t)1 << (LEAST_PATIENCE_BITS + PATIENCE_BITS_PER_WALKER * walker);
  Object *source = state->stack[walker];
  if (!source || state->notes[walker] >= MOST_DEAD_ENDS || (bits & (patience - 1)) == 0) {
    state->notes[walker] = 0;
    source = restart(mutator, access);
    state->stack[walker] = source = source && source->slot_count ? source : nullptr;
    if (!source) return (Hop){};
  }
  uint32_t slot = (uint32_t)((bits >> 32) * source->slot_count >> 32);
  Object *target = load(mutator, access, source, slot);
  if (target && target->slot_count) {
    state->stack[walker] = target;
    state->notes[walker] = 0;
  } else {
    state->notes[walker]++;
  }
  return (Hop){source, target, slot};
}

/* A step of a program is one hop, and then these two as often as their rates say. */
typedef struct {
  Restart restart;
  void (*store)(Mutator *mutator, Access access, Hop hop);
  void (*allocate)(Mutator *mutator, Access access, Hop hop);
} Behaviour;

ALWAYS_INLINE size_t take_steps(Mutator *mutator, size_t steps, Access access,
                                Behaviour behaviour) {
  ProgramState *state = &mutator->state;
  size_t taken = 0;
  for (; taken < steps && likely(!mutator_is_due(mutator)); taken++) {
    Hop hop = walk(mutator, access, behaviour.restart);
    for (state->stores_due += state->store_rate; state->stores_due >= RATE_ONE;
         state->stores_due -= RATE_ONE)
      behaviour.store(mutator, access, hop);
    for (state->allocations_due += state->allocation_rate; state->allocations_due >= RATE_ONE;
         state->allocations_due -= RATE_ONE)
      behaviour.allocate(mutator, access, hop);
  }
  return taken;
}
