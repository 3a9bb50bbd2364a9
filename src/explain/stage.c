#include "explain/stage.h"

#include "collect/cycle.h"
#include "mark/steal/steal.h"

static uint32_t index_of(Actor actor) { return actor == STORY_NULL ? GRAPH_NULL : actor; }
static Actor actor_of(uint32_t index) { return index == GRAPH_NULL ? STORY_NULL : index; }

static Marking *marking_of(const Stage *stage) {
  return stepper_collector(stage->stepper)->marking;
}

static const Mutator *mutator_of(const Stage *stage) {
  return stepper_collector(stage->stepper)->mutators;
}

bool stage_open(Stage *stage, const Setting *setting, Error *error) {
  const Story *story = setting->story;
  *stage = (Stage){*setting, .schedule = {setting->seed}};
  if (!story_to_graph(story, &stage->graph, error)) return false;
  StepperOptions options = {&stage->graph,           setting->barrier,
                            .mutators = 1,           .locals = story->slot_counts[STORY_ROOT],
                            .unborn = story->unborn, .workers = setting->workers};
  if (!(stage->stepper = stepper_create(&options, error))) {
    graph_free(&stage->graph);
    return false;
  }
  for (const Link *link = story->links; link < story->links + story->link_count; link++)
    if (link->source == STORY_ROOT && link_exists(link, 0))
      stepper_set_local(stage->stepper, 0, link->slot, link->target);
  return true;
}

void stage_close(Stage *stage) {
  stepper_destroy(stage->stepper);
  graph_free(&stage->graph);
}

static const Step *next_store(const Stage *stage) {
  const Story *story = stage->setting.story;
  for (unsigned i = stage->steps_done; i < story->step_count; i++)
    if (story->steps[i].kind != STEP_SCAN) return &story->steps[i];
  return nullptr;
}

static void mutate(Stage *stage) {
  const Story *story = stage->setting.story;
  const Step *step = next_store(stage);
  stage->steps_done = step - story->steps + 1;
  for (unsigned i = 0; i < step->load_count; i++) {
    const Link *link = &story->links[step->loads[i]];
    stepper_load(stage->stepper, 0, link->source, link->slot);
  }
  if (step->kind == STEP_NEW) stepper_allocate(stage->stepper, 0, step->target);
  if (step->source == STORY_ROOT)
    stepper_set_local(stage->stepper, 0, step->slot, index_of(step->target));
  else
    stepper_store(stage->stepper, 0, step->source, step->slot, index_of(step->target));
}

static Actor newest_in_deque(const Stage *stage, unsigned worker) {
  Cast deque = stage_deque(stage, worker);
  return deque.actors[deque.count - 1];
}

/* MOVE_NONE if the worker found nothing. */
static Move find_work(Stage *stage, Worker *thief) {
  const Worker *workers = marking_of(stage)->workers;
  size_t sizes[STAGE_MAX_WORKERS];
  for (unsigned i = 0; i < stage->setting.workers; i++) sizes[i] = deque_size(&workers[i].deque);
  if (!steal_work(thief, 1)) return (Move){MOVE_NONE};
  stage->thief = thief;
  for (unsigned i = 0; i < stage->setting.workers; i++)
    if (deque_size(&workers[i].deque) < sizes[i])
      return (Move){MOVE_STEAL, newest_in_deque(stage, thief->index), thief->index, i};
  return (Move){MOVE_TAKE, STORY_NULL, thief->index};
}

static Move move_a_worker(Stage *stage) {
  for (;;) {
    Worker *worker = stage->thief;
    stage->thief = nullptr;
    if (!worker)
      worker = &marking_of(stage)->workers[random_below(&stage->schedule, stage->setting.workers)];
    if (deque_size(&worker->deque) > 0) {
      Move move = {MOVE_SCAN, newest_in_deque(stage, worker->index), worker->index};
      cycle_drain(worker, 1);
      return move;
    }
    Move move = find_work(stage, worker);
    if (move.kind != MOVE_NONE) return move;
  }
}

static void sweep(Stepper *stepper) {
  stepper_end(stepper);
  stepper_sweep(stepper);
}

Move stage_move(Stage *stage, MoveKind kind) {
  Stepper *stepper = stage->stepper;
  if (kind == MOVE_SCAN)
    return stage->setting.workers ? move_a_worker(stage) : (Move){kind, stepper_scan(stepper)};
  if (kind == MOVE_START) stepper_start(stepper);
  if (kind == MOVE_MUTATE) mutate(stage);
  if (kind == MOVE_HANDSHAKE) stepper_handshake(stepper, 0);
  if (kind == MOVE_PRECLEAN) stepper_preclean(stepper);
  if (kind == MOVE_REMARK) stepper_remark(stepper);
  if (kind == MOVE_SWEEP) sweep(stepper);
  return (Move){kind, STORY_NULL};
}

bool stage_has_gray(const Stage *stage) { return marking_has_work(marking_of(stage)); }

bool stage_can_mutate(const Stage *stage) { return next_store(stage); }

bool stage_stack_is_scanned(const Stage *stage) {
  return mutator_of(stage)->marking && mutator_of(stage)->stack_scanned;
}

bool stage_needs_handshake(const Stage *stage) {
  return mutator_of(stage)->logged > 0 || !stage_stack_is_scanned(stage);
}

Cast stage_pool(const Stage *stage) {
  Cast pool = {};
  for (uint32_t object; (object = stepper_gray(stage->stepper, pool.count)) != GRAPH_NULL;)
    cast_add(&pool, object);
  return pool;
}

Cast stage_deque(const Stage *stage, unsigned worker) {
  Cast deque = {};
  for (uint32_t object;
       (object = stepper_deque(stage->stepper, worker, deque.count)) != GRAPH_NULL;)
    cast_add(&deque, object);
  return deque;
}

Actor stage_peek(const Stage *stage, Actor source, unsigned slot) {
  return actor_of(source == STORY_ROOT ? stepper_local(stage->stepper, 0, slot)
                                       : stepper_peek(stage->stepper, source, slot));
}
