/* Each real barrier with one of its essential steps removed. */
#pragma once

#include "barrier/barriers.h"
#include "collect/collector.h"

enum { MOST_MUTANTS = 32 };

typedef struct {
  Barrier rows[MOST_MUTANTS];
  size_t count;
  size_t blatant; /* the first so many lack the barrier's main step */
} Mutants;

static inline size_t mutant_run(Mutator *mutator, size_t steps) {
  return mutator->program->run_through(mutator, steps, &mutator->agent.collector->barrier->access);
}

static inline Object *load_without_shading(Mutator *, Object *, Slot *slot) {
  return without_colour(slot_load(slot));
}

static inline Barrier *mutant_of(Mutants *mutants, const Barrier *barrier, const char *flaw) {
  Barrier *mutant = &mutants->rows[mutants->count++];
  *mutant = *barrier;
  mutant->choice.summary = flaw;
  mutant->run = mutant_run;
  return mutant;
}

static inline void list_mutants(Mutants *mutants) {
  const Barrier *const updating[] = {&dijkstra_barrier, &steele_barrier, &card_barrier};
  const Barrier *const storing[] = {&dijkstra_barrier, &steele_barrier, &card_barrier,
                                    &yuasa_barrier,    &satb_barrier,   &hybrid_barrier};
  mutants->count = 0;
  for (size_t i = 0; i < COUNT_OF(storing); i++)
    mutant_of(mutants, storing[i], "its store barrier")->access.store = plain_store;
  mutant_of(mutants, &load_barrier, "shading on load")->access.load = load_without_shading;
  mutants->blatant = mutants->count;

  for (size_t i = 0; i < COUNT_OF(updating); i++) {
    mutant_of(mutants, updating[i], "the second root scan")->stacks = STACKS_AT_START;
    mutant_of(mutants, updating[i], "initialising stores")->access.initialise = plain_store;
  }
  mutant_of(mutants, &steele_barrier, "black on scan")->drain = nullptr;
  mutant_of(mutants, &steele_barrier, "black on allocation")->access.allocate = plain_allocate;
  mutant_of(mutants, &card_barrier, "the rescan")->rescan = nullptr;
  mutant_of(mutants, &satb_barrier, "the flush")->flush = nullptr;
  mutant_of(mutants, &hybrid_barrier, "insertion")->access.store = yuasa_barrier.access.store;
  mutant_of(mutants, &hybrid_barrier, "deletion")->access.store = dijkstra_barrier.access.store;
  mutant_of(mutants, &hybrid_barrier, "initialising stores")->access.initialise = plain_store;
}
