/* A thread of the program, as barriers and the collector see it. Another thread touches its plain
 * fields only while it is stopped. */
#pragma once

#include "collect/agent.h"
#include "collect/program.h"
#include "collect/timeline.h"
#include "platform/wait.h"

typedef struct {
  uint64_t loads, stores, allocations;
  uint64_t slow_paths; /* times that the barrier shaded, logged or healed something */
} Operations;

/* Cards of 512 bytes, as in HotSpot. */
enum { CARD_SHIFT = 9, CARD_BYTES = 1 << CARD_SHIFT };

struct Mutator {
  /* What the fast paths read. */
  alignas(CACHE_LINE) bool marking;
  uintptr_t good_colour, bad_colour;
  uintptr_t card_base;  /* plus an address >> CARD_SHIFT, it is that card in the barrier's table */
  int64_t credit_bytes; /* what it may allocate before it next visits the pacer */
  Operations operations;
  const MutatorProgram *program;
  ProgramState state;

  alignas(CACHE_LINE) Signal request; /* not 0 when the collector wants it at a safepoint */

  Agent agent;
  Worker guest; /* for assists and slices */
  size_t logged;
  Object *log[MAX_BUFFER_ENTRIES]; /* references that the barrier has yet to shade */
  bool stack_scanned;

  /* If not nullptr, the objects that the next allocations return, so that steps can be repeated. */
  Object *const *stock;
  void *observer; /* for an Access that records what the program does */

  unsigned index;
  PauseLog pauses;
  uint64_t resumed_ns, held_cpu_ns;
  uint64_t lent_ns, marking_cpu_ns, marking_work; /* given to the collector in this cycle */
  MutatorSample work;
};

bool mutator_create(Mutator *mutator, Collector *collector, unsigned index, Error *error);
void mutator_destroy(Mutator *mutator);

/* A sample with these counts and no times. */
MutatorSample mutator_sample(unsigned index, MutatorPhase phase, Operations operations);

/* The Access of a program with no barrier. */
ALWAYS_INLINE Object *plain_load(Mutator *, Object *, Slot *slot) { return slot_load(slot); }

ALWAYS_INLINE void plain_store(Mutator *, Object *, Slot *slot, Object *value) {
  slot_store(slot, value);
}

Object *plain_allocate(Mutator *mutator, uint32_t slot_count);

static inline void mutator_shade(Mutator *mutator, const Object *object) {
  if (agent_shade(&mutator->agent, object)) mutator->operations.slow_paths++;
}

/* Relaxed: it is only a hint to call safepoint_answer, which orders what follows. */
static inline bool mutator_is_wanted(const Mutator *mutator) {
  return atomic_load_explicit(&mutator->request.word, memory_order_relaxed) != 0;
}

/* The safepoint poll. */
static inline bool mutator_is_due(const Mutator *mutator) {
  return mutator_is_wanted(mutator) || mutator->credit_bytes < 0;
}
