#include "explain/film.h"

#include <stdlib.h>

#include "base/allocate.h"

typedef struct {
  Film *film;
  Stage stage;
  Error *error;
} Shoot;

static const Frame *latest(const Film *film) { return &film->frames[film->frame_count - 1]; }

static bool has_dirty_card(const Stage *stage, Actor object) {
  for (unsigned slot = 0; slot < stage->setting.story->slot_counts[object]; slot++)
    if (stepper_is_dirty(stage->stepper, object, slot)) return true;
  return false;
}

static void observe(const Stage *stage, Frame *frame) {
  frame->pool = stage_pool(stage);
  for (unsigned i = 0; i < stage->setting.workers; i++) frame->deques[i] = stage_deque(stage, i);
  for (unsigned i = 0; i < stage->setting.story->objects; i++) {
    frame->shades[i] = stepper_shade(stage->stepper, i);
    if (frame->shades[i] == SHADE_ABSENT) continue;
    if (stepper_is_logged(stage->stepper, i)) cast_add(&frame->logged, i);
    if (has_dirty_card(stage, i)) cast_add(&frame->dirty, i);
  }
  frame->marking = stepper_collector(stage->stepper)->mutators->marking;
  frame->breach = frame->marking
                      ? invariant_check(stage, frame->shades, stage->setting.barrier->invariant)
                      : (Breach){STORY_NULL, STORY_NULL};
}

static bool play(Shoot *shoot, MoveKind kind) {
  Film *film = shoot->film;
  if (!array_reserve(&film->frames, &film->frame_capacity, film->frame_count + 1, sizeof(Frame),
                     shoot->error))
    return false;
  Frame *frame = &film->frames[film->frame_count];
  *frame = (Frame){stage_move(&shoot->stage, kind)};
  frame->steps_done = shoot->stage.steps_done;
  observe(&shoot->stage, frame);
  if (!film->first_breach && frame->breach.white != STORY_NULL)
    film->first_breach = film->frame_count;
  film->frame_count++;
  return true;
}

typedef enum { UNTIL_ONE_SCAN, UNTIL_BLACK, UNTIL_NO_GRAY } Until;

/* With nothing gray, the marker asks the mutator for what it holds back. */
static bool mark(Shoot *shoot, Until until, Actor object) {
  while (until != UNTIL_BLACK || latest(shoot->film)->shades[object] != SHADE_BLACK) {
    bool has_gray = stage_has_gray(&shoot->stage);
    if (!has_gray && !stage_needs_handshake(&shoot->stage)) break;
    if (!play(shoot, has_gray ? MOVE_SCAN : MOVE_HANDSHAKE)) return false;
    if (until == UNTIL_ONE_SCAN && latest(shoot->film)->move.kind == MOVE_SCAN) break;
  }
  return true;
}

static bool play_story(Shoot *shoot) {
  const Story *story = shoot->film->setting.story;
  bool ok = play(shoot, MOVE_START);
  for (const Step *step = story->steps; ok && step < story->steps + story->step_count; step++)
    ok = step->kind == STEP_SCAN
             ? mark(shoot, step->target == STORY_NULL ? UNTIL_ONE_SCAN : UNTIL_BLACK, step->target)
             : play(shoot, MOVE_MUTATE);
  return ok && mark(shoot, UNTIL_NO_GRAY, STORY_NULL);
}

static bool play_order(Shoot *shoot, const Order *order) {
  for (size_t i = 0; i < order->count; i++)
    if (!play(shoot, order->moves[i])) return false;
  return true;
}

/* Compares what the sweep freed with what a second, independent trace had reached. */
static bool finish(Shoot *shoot) {
  Film *film = shoot->film;
  const Story *story = film->setting.story;
  CensusCounts counts;
  if ((film->concurrent && !(play(shoot, MOVE_REMARK) && mark(shoot, UNTIL_NO_GRAY, STORY_NULL))) ||
      !stepper_census(shoot->stage.stepper, &counts, shoot->error) || !play(shoot, MOVE_SWEEP))
    return false;
  const Frame *swept = latest(film), *marked = swept - 1;
  for (unsigned i = 0; i < story->objects; i++) {
    if (marked->shades[i] == SHADE_ABSENT) continue;
    bool reached = stepper_reached(shoot->stage.stepper, i);
    if (swept->shades[i] == SHADE_ABSENT)
      cast_add(reached ? &film->lost : &film->garbage, i);
    else if (!reached)
      cast_add(&film->floating, i);
  }
  film->leaked = story_leaks(story, swept->steps_done);
  return true;
}

bool film_make(Film *film, const Setting *setting, bool concurrent, size_t most_states,
               Error *error) {
  *film = (Film){*setting, concurrent};
  Search search = {};
  if (most_states && !orders_search(setting, most_states, &search, error))
    return error_context(error, "barrier %s", setting->barrier->choice.name);
  film->states = search.states;
  Shoot shoot = {film, .error = error};
  bool made = stage_open(&shoot.stage, setting, error);
  if (made) {
    made = play(&shoot, MOVE_NONE) &&
           (search.losing.moves ? play_order(&shoot, &search.losing) : play_story(&shoot)) &&
           finish(&shoot);
    stage_close(&shoot.stage);
  }
  free(search.losing.moves);
  return made;
}

void film_free(Film *film) {
  free(film->frames);
  film->frames = nullptr;
}

bool film_shows_fault(const Film *film) {
  return film->setting.barrier->invariant != INVARIANT_NONE &&
         (film->first_breach || film->lost.count > 0);
}
