#include "explain/story.h"

#include <stdio.h>
#include <string.h>

#include "base/allocate.h"
#include "collect/collector.h"
#include "graph/label.h"

enum { NEVER = UINT16_MAX };

static_assert(STACK_SLOTS - RANGE_MIN_SLOTS >= 0, "the stack holds as much as any object");

Story *story_create(Error *error) {
  Story *story = allocate(1, sizeof *story, error);
  if (story) strcpy(story->names[STORY_ROOT], "root");
  return story;
}

/* Quotes a name that could be taken for several names, or for a word of the output. */
static Printable shown_name(const char *name) {
  bool plain =
      *name && !strpbrk(name, " ,[]") && strcmp(name, "root") != 0 && strcmp(name, "none") != 0;
  Printable shown;
  snprintf(shown.text, sizeof shown.text, plain ? "%.*s" : "\"%.*s\"", STORY_NAME_BYTES, name);
  return shown;
}

Actor story_find(const Story *story, const char *name) {
  Printable shown = shown_name(name);
  for (unsigned i = 0; i < story->objects; i++)
    if (strcmp(story->names[i], shown.text) == 0) return i;
  return STORY_NULL;
}

static bool refuse_size(Error *error, unsigned limit, const char *things) {
  return error_set(error,
                   "over %u %s are too many to follow step by step; `grayset inspect` describes a "
                   "workload of any size",
                   limit, things);
}

Actor story_add_object(Story *story, const char *name, Error *error) {
  if (story->objects == STORY_MAX_OBJECTS) {
    refuse_size(error, STORY_MAX_OBJECTS, "objects");
    return STORY_NULL;
  }
  Printable shown = shown_name(name);
  memcpy(story->names[story->objects], shown.text, strlen(shown.text) + 1);
  return story->objects++;
}

static bool link_slot(Story *story, Actor source, unsigned slot, Actor target, Error *error) {
  if (story->link_count == STORY_MAX_LINKS)
    return refuse_size(error, STORY_MAX_LINKS, "references");
  if (slot == RANGE_MIN_SLOTS)
    return refuse_size(error, RANGE_MIN_SLOTS, "references from one object");
  story->slot_counts[source] = MAX(story->slot_counts[source], slot + 1);
  story->links[story->link_count++] = (Link){source, target, slot, story->step_count, NEVER};
  return true;
}

bool story_add_link(Story *story, Actor source, Actor target, Error *error) {
  return link_slot(story, source, story->slot_counts[source], target, error);
}

Paths story_paths(const Story *story, unsigned steps_done) {
  Paths paths;
  memset(&paths, 0xFF, sizeof paths);
  Actor queue[STORY_MAX_OBJECTS + 1] = {STORY_ROOT};
  for (unsigned next = 0, queued = 1; next < queued; next++)
    for (unsigned i = 0; i < story->link_count; i++) {
      const Link *link = &story->links[i];
      if (link->source != queue[next] || !link_exists(link, steps_done) ||
          paths.last_link[link->target] != NO_LINK)
        continue;
      paths.last_link[link->target] = i;
      queue[queued++] = link->target;
    }
  return paths;
}

static void add_loads(const Story *story, const Paths *paths, Actor object, Step *step) {
  const Link *link = &story->links[paths->last_link[object]];
  if (link->source == STORY_ROOT) return;
  add_loads(story, paths, link->source, step);
  step->loads[step->load_count++] = paths->last_link[object];
}

static bool reach(const Story *story, const Paths *paths, Actor object, Step *step, Error *error) {
  if (object == STORY_ROOT || object == STORY_NULL) return true;
  if (paths->last_link[object] == NO_LINK)
    return error_set(error,
                     "the program cannot reach %s from root here, so it could not make this store",
                     story->names[object]);
  add_loads(story, paths, object, step);
  return true;
}

static bool choose_slot(Story *story, Step *step, Error *error) {
  step->slot = story->slot_counts[step->source];
  if (step->old == STORY_NULL) return true;
  for (Link *link = story->links; link < story->links + story->link_count; link++) {
    if (link->source != step->source || link->target != step->old || link->cut != NEVER) continue;
    link->cut = story->step_count + 1;
    step->slot = link->slot;
    return true;
  }
  return error_set(error, "%s does not refer to %s here", story->names[step->source],
                   story->names[step->old]);
}

bool story_add_step(Story *story, Step step, Error *error) {
  if (story->step_count == STORY_MAX_STEPS)
    return error_set(error, "a story has at most %d steps", STORY_MAX_STEPS);
  bool stores = step.kind != STEP_SCAN;
  if (stores) {
    Paths paths = story_paths(story, story->step_count);
    if (!reach(story, &paths, step.source, &step, error) ||
        (step.kind == STEP_STORE && !reach(story, &paths, step.target, &step, error)) ||
        !choose_slot(story, &step, error))
      return false;
  }
  story->mutates |= stores;
  story->unborn += step.kind == STEP_NEW;
  story->steps[story->step_count++] = step;
  return !stores || step.target == STORY_NULL ||
         link_slot(story, step.source, step.slot, step.target, error);
}

/* A type, or a name that is taken, gets the object's index after it. */
static Printable name_in_graph(const Story *story, const Graph *graph, uint32_t object) {
  enum { LABEL_BYTES = STORY_NAME_BYTES - sizeof "...#199" };
  Printable name = printable_text(graph_printable_label(graph, object).text, LABEL_BYTES);
  if ((graph->origin.label && graph->origin.labels_are_types) ||
      story_find(story, name.text) != STORY_NULL)
    sprintf(name.text + strlen(name.text), "#%u", object);
  return name;
}

bool story_from_graph(Story *story, const Graph *graph, Error *error) {
  for (uint32_t i = 0; i < graph->objects; i++)
    if (story_add_object(story, name_in_graph(story, graph, i).text, error) == STORY_NULL)
      return false;
  for (uint32_t i = 0; i < graph->roots; i++)
    if (!story_add_link(story, STORY_ROOT, graph->root[i], error)) return false;
  for (uint32_t i = 0; i < graph->objects; i++)
    for (uint64_t slot = graph->first_slot[i]; slot < graph->first_slot[i + 1]; slot++)
      if (graph->target[slot] != GRAPH_NULL &&
          !story_add_link(story, i, graph->target[slot], error))
        return false;
  return true;
}

bool story_to_graph(const Story *story, Graph *graph, Error *error) {
  uint64_t first_slot[STORY_MAX_OBJECTS + 1] = {};
  for (unsigned i = 0; i < story->objects; i++)
    first_slot[i + 1] = first_slot[i] + MAX(story->slot_counts[i], 1);
  if (!graph_create(graph, story->objects, first_slot[story->objects], 0, error)) return false;
  memcpy(graph->first_slot, first_slot, (story->objects + 1) * sizeof *first_slot);
  memset(graph->target, 0xFF, graph->slots * sizeof *graph->target);
  for (unsigned i = 0; i < story->objects; i++)
    graph->size[i] = roundup(graph_object_bytes(graph, i), CARD_BYTES);
  for (const Link *link = story->links; link < story->links + story->link_count; link++)
    if (link->source != STORY_ROOT && link_exists(link, 0))
      graph->target[first_slot[link->source] + link->slot] = link->target;
  return true;
}

Cast story_leaks(const Story *story, unsigned steps_done) {
  const Link *end = story->links + story->link_count;
  unsigned counts[STORY_MAX_OBJECTS] = {};
  for (const Link *link = story->links; link < end; link++)
    counts[link->target] += link_exists(link, steps_done);
  Cast freed = {}, leaked = {};
  for (unsigned i = 0; i < story->objects; i++)
    if (counts[i] == 0) cast_add(&freed, i);
  for (unsigned next = 0; next < freed.count; next++)
    for (const Link *link = story->links; link < end; link++)
      if (link->source == freed.actors[next] && link_exists(link, steps_done) &&
          --counts[link->target] == 0)
        cast_add(&freed, link->target);
  Paths paths = story_paths(story, steps_done);
  for (unsigned i = 0; i < story->objects; i++)
    if (counts[i] > 0 && paths.last_link[i] == NO_LINK) cast_add(&leaked, i);
  return leaked;
}
