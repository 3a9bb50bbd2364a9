/* A small graph, and what a mutator does to it while it is being marked.
 *
 * What the mutator can reach does not depend on the marker, so each step is checked, and given its
 * slot, as it is added. The roots are the slots of the mutator's stack. */
#pragma once

#include "graph/graph.h"

enum {
  STORY_MAX_OBJECTS = 200,
  STORY_MAX_LINKS = 2000,
  STORY_MAX_STEPS = 500,
  STORY_NAME_BYTES = 100,
  STORY_ROOT = STORY_MAX_OBJECTS, /* in place of an object */
  STORY_NULL,
};

/* An object's index, STORY_ROOT or STORY_NULL. */
typedef uint8_t Actor;

typedef struct {
  uint8_t count;
  Actor actors[STORY_MAX_OBJECTS];
} Cast;

/* A reference. It exists once `made` steps are done, and until `cut` steps are. */
typedef struct {
  Actor source, target;
  uint16_t slot, made, cut;
} Link;

typedef enum { STEP_SCAN, STEP_STORE, STEP_CUT, STEP_NEW } StepKind;

typedef struct {
  StepKind kind;
  Actor source;
  Actor target; /* what is stored; for a scan, the object to stop after. May be STORY_NULL */
  Actor old;    /* what is overwritten, or STORY_NULL */
  /* Filled in by story_add_step: */
  uint16_t slot;
  uint16_t load_count, loads[2 * STORY_MAX_OBJECTS]; /* links that lead to source and target */
} Step;

typedef struct {
  unsigned objects, unborn; /* the last `unborn` objects are allocated by steps */
  unsigned link_count, step_count;
  bool mutates;
  char names[STORY_ROOT + 1][STORY_NAME_BYTES + 16]; /* printable, quoted if not one plain word */
  uint16_t slot_counts[STORY_ROOT + 1];
  Link links[STORY_MAX_LINKS];
  Step steps[STORY_MAX_STEPS];
} Story;

static inline void cast_add(Cast *cast, Actor actor) { cast->actors[cast->count++] = actor; }

static inline bool link_exists(const Link *link, unsigned steps_done) {
  return link->made <= steps_done && steps_done < link->cut;
}

/* An empty story, for free(). */
Story *story_create(Error *error);

/* The object of this name, or STORY_NULL. */
Actor story_find(const Story *story, const char *name);
/* `name` is printable, new and at most STORY_NAME_BYTES long. STORY_NULL on failure. */
Actor story_add_object(Story *story, const char *name, Error *error);
bool story_add_link(Story *story, Actor source, Actor target, Error *error);
/* Refuses what the mutator could not do. The target of STEP_NEW is the latest object. */
bool story_add_step(Story *story, Step step, Error *error);

/* Fills an empty story with a workload's objects and references. */
bool story_from_graph(Story *story, const Graph *graph, Error *error);
/* The heap before the first step, with no roots. Every object has a slot, so that it is gray before
 * it is black, and starts on a card of its own. */
bool story_to_graph(const Story *story, Graph *graph, Error *error);

enum { NO_LINK = UINT16_MAX };

/* For each object, the last link of a shortest path from the roots, or NO_LINK. */
typedef struct {
  uint16_t last_link[STORY_MAX_OBJECTS];
} Paths;

Paths story_paths(const Story *story, unsigned steps_done);

/* The unreachable objects whose reference count never falls to zero. */
Cast story_leaks(const Story *story, unsigned steps_done);
