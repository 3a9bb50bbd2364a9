/* What a mutator's program gives the collector. The rows are in mutator/. */
#pragma once

#include "collect/barrier.h"

enum { STACK_SLOTS = 256, PROGRAM_NOTES = 64, RATE_ONE = 1 << 16 };

/* All that decides a program's next steps, apart from the heap. */
typedef struct {
  Random random;
  uint32_t store_rate, allocation_rate; /* for each step, in units of 1 / RATE_ONE */
  uint32_t stores_due, allocations_due;
  uint32_t notes[PROGRAM_NOTES]; /* the program's own numbers */
  size_t depth;                  /* how much of the stack it uses */
  Slot stack[STACK_SLOTS];       /* its roots: between steps, it holds no other reference */
} ProgramState;

/* What a program allocates as it runs: 32 bytes, the default size of a workload's objects. */
enum { CELL_SLOTS = 3, CELL_BYTES = sizeof(Object) + CELL_SLOTS * sizeof(Slot) };

/* No program keeps more than this alive. */
enum { PROGRAM_LIVE_BYTES = 256 << 10 };

typedef struct MutatorProgram {
  Choice choice;
  double stores, allocations; /* how often in a step it does each, before the rates are applied */
  /* Builds what it keeps alive, with no barrier. False when memory ran out. */
  bool (*prepare)(Mutator *mutator);
  /* The loop with no barrier, and the loop with calls to any. */
  MutatorLoop run_plain;
  size_t (*run_through)(Mutator *mutator, size_t steps, const Access *access);
} MutatorProgram;
