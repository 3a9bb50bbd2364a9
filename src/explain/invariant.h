/* Checks the tri-colour invariants on a stage's heap.
 *
 * A logged object and a slot on a dirty card count as gray, because the collector will come back to
 * them. The stack counts as gray if it is still to be scanned, and otherwise as black. */
#pragma once

#include "explain/stage.h"

/* A reference from black to white that the invariant forbids; both are STORY_NULL if it holds. */
typedef struct {
  Actor black, white;
} Breach;

/* `shades` has each object's Shade. INVARIANT_NONE is checked as the weak one, whose breach is what
 * loses objects. */
Breach invariant_check(const Stage *stage, const uint8_t *shades, Invariant invariant);
