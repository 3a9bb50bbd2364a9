#include "explain/invariant.h"

typedef struct {
  const Stage *stage;
  const uint8_t *shades;
  bool weak;
  bool safe[STORY_MAX_OBJECTS]; /* white objects that black ones may refer to */
} Check;

static Shade slot_shade(const Check *check, Actor source, unsigned slot) {
  const Stage *stage = check->stage;
  if (source == STORY_ROOT)
    return stage_stack_is_scanned(stage) &&
                   stage->setting.barrier->stacks != STACKS_AT_START_AND_END
               ? SHADE_BLACK
               : SHADE_GRAY;
  bool revisited =
      check->shades[source] == SHADE_BLACK && stepper_is_dirty(stage->stepper, source, slot);
  return revisited ? SHADE_GRAY : check->shades[source];
}

static bool is_exposed(const Check *check, Actor object) {
  return object != STORY_NULL && check->shades[object] == SHADE_WHITE && !check->safe[object];
}

static void protect(Check *check, Actor object) {
  if (!is_exposed(check, object)) return;
  check->safe[object] = true;
  for (unsigned slot = 0; check->weak && slot < check->stage->setting.story->slot_counts[object];
       slot++)
    protect(check, stage_peek(check->stage, object, slot));
}

Breach invariant_check(const Stage *stage, const uint8_t *shades, Invariant invariant) {
  const Story *story = stage->setting.story;
  Check check = {stage, shades, invariant != INVARIANT_STRONG};
  for (unsigned i = 0; i < story->objects; i++)
    if (stepper_is_logged(stage->stepper, i)) protect(&check, i);
  for (unsigned source = 0; check.weak && source <= STORY_ROOT; source++)
    for (unsigned slot = 0; slot < story->slot_counts[source]; slot++)
      if (slot_shade(&check, source, slot) == SHADE_GRAY)
        protect(&check, stage_peek(stage, source, slot));
  for (unsigned source = 0; source <= STORY_ROOT; source++)
    for (unsigned slot = 0; slot < story->slot_counts[source]; slot++) {
      Actor target = stage_peek(stage, source, slot);
      if (slot_shade(&check, source, slot) == SHADE_BLACK && is_exposed(&check, target))
        return (Breach){source, target};
    }
  return (Breach){STORY_NULL, STORY_NULL};
}
