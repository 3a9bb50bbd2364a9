/* What a barrier gives the collector. The rows are in barrier/. */
#pragma once

#include "mark/marking.h"

typedef struct Agent Agent;
typedef struct Collector Collector;
typedef struct Mutator Mutator;

/* How a program touches the heap. As a constant, it inlines a barrier into the mutator loop; called
 * through a row, it is the same code out of line. `source` is nullptr for a load of a global root.
 */
typedef struct {
  Object *(*load)(Mutator *mutator, Object *source, Slot *slot);
  void (*store)(Mutator *mutator, Object *source, Slot *slot, Object *value);
  /* The first store to a slot of an object that no other thread has seen. */
  void (*initialise)(Mutator *mutator, Object *source, Slot *slot, Object *value);
  /* Never a safepoint. nullptr when memory ran out, which ends the run. */
  Object *(*allocate)(Mutator *mutator, uint32_t slot_count);
} Access;

/* Runs the mutator's program until it has taken these many steps or is due at a safepoint. Returns
 * the number that it took. */
typedef size_t (*MutatorLoop)(Mutator *mutator, size_t steps);

/* An object that a barrier has logged, or whose card is dirty, counts as gray. */
typedef enum {
  INVARIANT_NONE,   /* objects may be lost */
  INVARIANT_STRONG, /* no black object refers to a white one */
  INVARIANT_WEAK, /* if one does, a gray object or unscanned stack leads to it through white ones */
} Invariant;

typedef enum {
  STACKS_AT_START,
  STACKS_AT_START_AND_END, /* and the final pause drains what that finds */
  STACKS_AT_HANDSHAKE,     /* once, at each mutator's first */
} StackScans;

/* With a barrier that colours references, every slot and global root that is not null carries one
 * of these in its low bits. Stacks hold plain addresses. */
enum { COLOUR_EVEN = 1, COLOUR_ODD = 2, COLOURS = COLOUR_EVEN | COLOUR_ODD };

static inline Object *without_colour(const Object *reference) {
  return (Object *)((uintptr_t)reference & ~(uintptr_t)COLOURS);
}

static inline Object *with_colour(const Object *object, uintptr_t colour) {
  return object ? (Object *)((uintptr_t)object | colour) : nullptr;
}

/* All that follows `stacks` is optional. */
typedef struct Barrier {
  Choice choice;
  Access access;
  MutatorLoop run; /* with `access` inlined */
  Invariant invariant;
  StackScans stacks;

  /* The size of its side table, for each chunk of the heap: a multiple of 8. The table is cleared
   * before each cycle. */
  size_t table_bytes_per_chunk;
  /* At a handshake and in the final pause: shades what the mutator has logged. */
  void (*flush)(Mutator *mutator);
  /* In precleaning and in the final pause: shades what the table has recorded about a chunk. No
   * object is being scanned meanwhile. */
  void (*rescan)(Agent *agent, size_t chunk);

  /* The marker's side, as in ScanPolicy. A barrier has `read_slot` if it colours references; the
   * good colour changes in the start pause. */
  void (*before_scan)(Worker *worker, Object *object);
  Object *(*read_slot)(Worker *worker, Slot *slot);
  /* chase_lev_drain with those two inlined; needed if it has either. */
  size_t (*drain)(Worker *worker, size_t budget);
} Barrier;
