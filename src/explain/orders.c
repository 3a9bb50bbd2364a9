#include "explain/orders.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

enum { MAX_SEARCH_BYTES = 1000 * 1000 * 1000 };

typedef struct State {
  const struct State *parent;
  struct State *later; /* in the order of discovery */
  MoveKind move;       /* from the parent */
  unsigned depth, steps_done;
  bool started;
  size_t bytes;
  char saved[];
} State;

typedef struct {
  Stage stage;
  void *seen; /* a tree of states, which owns them */
  State *last;
  size_t count, most_states;
  Error *error;
} Explorer;

static int compare_states(const void *left, const void *right) {
  const State *a = left, *b = right;
  if (a->steps_done != b->steps_done) return (int)a->steps_done - (int)b->steps_done;
  return a->started != b->started ? a->started - b->started : memcmp(a->saved, b->saved, a->bytes);
}

/* Adds the stage's state, unless it has been seen. */
static bool discover(Explorer *explorer, const State *parent, MoveKind move) {
  Error *error = explorer->error;
  size_t bytes = stepper_state_bytes(explorer->stage.stepper);
  State *state = allocate(1, sizeof *state + bytes, error);
  if (!state) return false;
  *state = (State){parent,
                   .move = move,
                   .depth = parent ? parent->depth + 1 : 0,
                   .steps_done = explorer->stage.steps_done,
                   .started = move == MOVE_START || (parent && parent->started),
                   .bytes = bytes};
  stepper_save(explorer->stage.stepper, state->saved);
  State **found = tsearch(state, &explorer->seen, compare_states);
  if (!found || *found != state) {
    free(state);
    return found || error_set(error, "out of memory");
  }
  if (explorer->last) explorer->last->later = state;
  explorer->last = state;
  if (++explorer->count > explorer->most_states)
    return error_set(error,
                     "no verdict within the cap of %zu states; raise --max-states, or shorten the "
                     "story",
                     explorer->most_states);
  return explorer->count * bytes <= MAX_SEARCH_BYTES ||
         error_set(error, "no verdict within %zu states, which fill 1 GB; shorten the story",
                   explorer->count);
}

static void restore(Stage *stage, const State *state) {
  stepper_restore(stage->stepper, state->saved);
  stage->steps_done = state->steps_done;
}

static bool is_possible(const Stage *stage, const State *state, MoveKind move) {
  if (move == MOVE_MUTATE) return stage_can_mutate(stage);
  if (!state->started) return move == MOVE_START;
  return (move == MOVE_SCAN && stage_has_gray(stage)) ||
         (move == MOVE_HANDSHAKE && stage_needs_handshake(stage)) ||
         (move == MOVE_PRECLEAN && stage->setting.barrier->rescan);
}

static bool expand(Explorer *explorer, const State *state) {
  static const MoveKind moves[] = {MOVE_START, MOVE_SCAN, MOVE_MUTATE, MOVE_HANDSHAKE,
                                   MOVE_PRECLEAN};
  for (size_t i = 0; i < COUNT_OF(moves); i++) {
    restore(&explorer->stage, state);
    if (!is_possible(&explorer->stage, state, moves[i])) continue;
    stage_move(&explorer->stage, moves[i]);
    if (!discover(explorer, state, moves[i])) return false;
  }
  return true;
}

/* Ends marking in this state, if it may end there, and keeps the order if that loses an object. */
static bool try_ending(Explorer *explorer, const State *state, Order *losing) {
  Stage *stage = &explorer->stage;
  restore(stage, state);
  if (!state->started || stage_has_gray(stage)) return true;
  stage_move(stage, MOVE_REMARK);
  while (stage_has_gray(stage)) stage_move(stage, MOVE_SCAN);
  CensusCounts counts;
  if (!stepper_census(stage->stepper, &counts, explorer->error)) return false;
  if (counts.lost_objects == 0) return true;
  *losing = (Order){allocate(state->depth, sizeof(MoveKind), explorer->error), state->depth};
  if (!losing->moves) return false;
  for (; state->parent; state = state->parent) losing->moves[state->depth - 1] = state->move;
  return true;
}

bool orders_search(const Setting *setting, size_t most_states, Search *search, Error *error) {
  *search = (Search){};
  Explorer explorer = {.most_states = most_states, .error = error};
  if (!stage_open(&explorer.stage, setting, error)) return false;
  bool ok = discover(&explorer, nullptr, MOVE_NONE);
  for (const State *state = explorer.last; ok && state && !search->losing.moves;
       state = state->later)
    ok = try_ending(&explorer, state, &search->losing) &&
         (search->losing.moves || expand(&explorer, state));
  search->states = explorer.count;
  tdestroy(explorer.seen, free);
  stage_close(&explorer.stage);
  return ok;
}
