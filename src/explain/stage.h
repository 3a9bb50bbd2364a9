/* A story on a real heap. Every move is made by the collector's own code, through a Stepper. */
#pragma once

#include "collect/stepper.h"
#include "explain/story.h"

enum { STAGE_MAX_WORKERS = 16 };

typedef struct {
  const Story *story;
  const Barrier *barrier;
  unsigned workers; /* 0 is one marker with no deque, which takes the oldest gray object */
  uint64_t seed;    /* of the workers' schedule */
} Setting;

typedef enum {
  MOVE_NONE, /* the heap as it is at first */
  MOVE_START,
  MOVE_MUTATE,
  MOVE_SCAN,
  MOVE_TAKE, /* a worker takes from the pool */
  MOVE_STEAL,
  MOVE_HANDSHAKE,
  MOVE_PRECLEAN,
  MOVE_REMARK,
  MOVE_SWEEP,
} MoveKind;

typedef struct {
  MoveKind kind;
  Actor object; /* that was scanned or stolen */
  unsigned worker, victim;
} Move;

typedef struct {
  Setting setting;
  Graph graph;
  Stepper *stepper;
  unsigned steps_done; /* the story's steps up to the mutator's latest */
  Random schedule;
  Worker *thief; /* has just found work, and so moves next */
} Stage;

bool stage_open(Stage *stage, const Setting *setting, Error *error);
void stage_close(Stage *stage);

/* Makes a start, a mutator's step, a handshake, a precleaning, a remark or a sweep as asked. For
 * MOVE_SCAN, which needs a gray object, a worker may have to take or steal instead. */
Move stage_move(Stage *stage, MoveKind kind);

bool stage_has_gray(const Stage *stage);
/* Whether the mutator has a step left. */
bool stage_can_mutate(const Stage *stage);
/* Whether a handshake would find anything: a log, or a stack that has not been scanned. */
bool stage_needs_handshake(const Stage *stage);
bool stage_stack_is_scanned(const Stage *stage);

/* The gray objects outside any deque, and those in one: both from the oldest. */
Cast stage_pool(const Stage *stage);
Cast stage_deque(const Stage *stage, unsigned worker);
/* What a slot of an object or of the stack holds now. */
Actor stage_peek(const Stage *stage, Actor source, unsigned slot);
