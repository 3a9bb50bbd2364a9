#include "graph/recipe.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "graph/permutation.h"
#include "platform/limits.h"

/* Each use of a seed has its own random numbers, so that garbage or a layout leaves the live
 * objects linked as they were. */
typedef enum { STREAM_LIVE, STREAM_GARBAGE, STREAM_INTERLEAVE, STREAM_SHUFFLE, STREAMS } Stream;

static Random stream(const Recipe *recipe, size_t part, Stream use) {
  return (Random){
      random_mix(random_mix(recipe->parts[part].values[KEY_SEED]) + 1 + part * STREAMS + use)};
}

static uint64_t garbage_count(const Part *part) {
  return (part->values[KEY_OBJECTS] * part->values[KEY_GARBAGE] + SHAPE_ONE / 2) / SHAPE_ONE;
}

static uint64_t live_count(const Part *part) {
  return part->values[KEY_OBJECTS] - garbage_count(part);
}

static uint64_t root_count(const Part *part) {
  return live_count(part) ? part->values[KEY_ROOTS] : 0;
}

static uint32_t root_index(const Part *part, uint64_t root) {
  return (uint32_t)(root * live_count(part) / root_count(part));
}

const Layout *recipe_layout(const Recipe *recipe) {
  for (size_t i = 0; i < recipe->count; i++)
    if (recipe->parts[i].layout) return recipe->parts[i].layout;
  return nullptr;
}

static bool is_shuffled(const Part *part, const Layout *layout) {
  if (part->layout) layout = part->layout;
  return layout && layout->shuffles;
}

static bool moves_objects(const Recipe *recipe, const Layout *layout) {
  for (size_t i = 0; i < recipe->count; i++)
    if (garbage_count(&recipe->parts[i]) || is_shuffled(&recipe->parts[i], layout)) return true;
  return false;
}

/* `links` are the slots that lead to the next part. */
static bool measure_part(const Part *part, uint64_t links, RecipeSize *size, Error *error) {
  uint64_t objects = part->values[KEY_OBJECTS], live = live_count(part);
  if (part->values[KEY_ROOTS] > MAX(live, 1))
    return error_set(error, "roots: %" PRIu64 " is more than the %" PRIu64 " live objects",
                     part->values[KEY_ROOTS], live);
  if (links && !root_count(part))
    return error_set(error, "%s has no live object through which to reach the next shape",
                     part->shape->choice.name);
  Census census = {.size = MAX(part->values[KEY_SIZE], GRAPH_HEADER_BYTES)};
  if (live) part->shape->count(live, &part->values[COMMON_KEYS], &census);
  if (live < objects) part->shape->count(objects - live, &part->values[COMMON_KEYS], &census);
  if (census.most_slots + links > GRAPH_MAX_OBJECT_SLOTS)
    return error_set(error, "an object of %" PRIu64 " slots is past the limit of %" PRIu32,
                     census.most_slots + links, GRAPH_MAX_OBJECT_SLOTS);
  size->objects += objects;
  size->slots += census.slots + links;
  /* At most: the links may fit in room that their object already has. */
  size->object_bytes +=
      (double)(objects * census.size + links * GRAPH_SLOT_BYTES) + census.bytes_beyond_size;
  if (size->objects > GRAPH_MAX_OBJECTS)
    return error_set(error, "%" PRIu64 " objects are more than the limit of %" PRIu32,
                     size->objects, GRAPH_MAX_OBJECTS);
  return true;
}

bool recipe_measure(const Recipe *recipe, const Layout *layout, RecipeSize *size, Error *error) {
  *size = (RecipeSize){};
  for (size_t i = 0; i < recipe->count; i++) {
    uint64_t links = i + 1 < recipe->count ? root_count(&recipe->parts[i + 1]) : 0;
    if (!measure_part(&recipe->parts[i], links, size, error)) return false;
  }
  double objects = (double)size->objects, slots = (double)size->slots;
  /* A shape's own scratch is about a word an object, and is freed before any object moves. */
  double scratch = moves_objects(recipe, layout) ? permutation_memory(objects, slots)
                                                 : sizeof(uint32_t) * objects;
  size->graph_bytes = graph_memory(objects, slots, (double)root_count(&recipe->parts[0])) + scratch;
  return true;
}

static bool add_shape(Builder *builder, const Part *part, uint64_t objects, Random random,
                      Error *error) {
  builder->base = builder->objects;
  builder->random = random;
  return !objects || part->shape->generate(objects, &part->values[COMMON_KEYS], builder, error);
}

/* Each part's live objects, then its garbage. */
static bool add_parts(const Recipe *recipe, Graph *graph, Error *error) {
  Builder builder = {.graph = graph};
  for (size_t i = 0; i < recipe->count; i++) {
    const Part *part = &recipe->parts[i];
    uint64_t objects = part->values[KEY_OBJECTS];
    uint32_t *size = &graph->size[builder.objects];
    for (uint64_t object = 0; object < objects; object++)
      size[object] = (uint32_t)part->values[KEY_SIZE];
    if (!add_shape(&builder, part, live_count(part), stream(recipe, i, STREAM_LIVE), error))
      return false;
    for (uint64_t root = 0; i + 1 < recipe->count && root < root_count(part + 1); root++)
      builder_refer(&builder, objects + root_index(part + 1, root));
    if (!add_shape(&builder, part, garbage_count(part), stream(recipe, i, STREAM_GARBAGE), error))
      return false;
  }
  if (builder.objects != graph->objects || builder.slots != graph->slots)
    return error_set(error, "a shape did not generate what it counted");
  graph->first_slot[graph->objects] = graph->slots;
  for (uint32_t root = 0; root < graph->roots; root++)
    graph->root[root] = root_index(&recipe->parts[0], root);
  return true;
}

/* Deals a part's places to its live objects and its garbage at random, keeping each in order. The
 * first place goes to a live object. */
static bool interleave(uint32_t *places, const Part *part, Random random, Error *error) {
  uint64_t objects = part->values[KEY_OBJECTS], live = live_count(part), dealt_live = 0;
  if (live == objects) return true;
  uint32_t *of_garbage = graph_array(objects - live + 1, sizeof *of_garbage, error);
  if (!of_garbage) return false;
  for (uint64_t i = 0; i < objects; i++) {
    places[dealt_live] = of_garbage[i - dealt_live] = places[i]; /* one of the two is overwritten */
    dealt_live += (i ? random_below(&random, objects - i) : 0) < live - dealt_live;
  }
  memcpy(&places[live], of_garbage, (objects - live) * sizeof *places);
  free(of_garbage);
  return true;
}

static bool place_parts(const Recipe *recipe, const Layout *layout, Graph *graph, Error *error) {
  if (!moves_objects(recipe, layout)) return true;
  uint32_t *position = permutation_create(graph->objects, error), *places = position;
  bool placed = position != nullptr;
  for (size_t i = 0; placed && i < recipe->count; i++) {
    const Part *part = &recipe->parts[i];
    uint32_t objects = (uint32_t)part->values[KEY_OBJECTS];
    Random random = stream(recipe, i, STREAM_SHUFFLE);
    if (is_shuffled(part, layout)) permutation_shuffle(places, objects, &random);
    placed = interleave(places, part, stream(recipe, i, STREAM_INTERLEAVE), error);
    places += objects;
  }
  placed = placed && permutation_apply(graph, position, error);
  free(position);
  return placed;
}

bool recipe_generate(const Recipe *recipe, const Layout *layout, Graph *graph, Error *error) {
  RecipeSize size;
  if (!recipe_measure(recipe, layout, &size, error) ||
      !limits_check_memory(size.graph_bytes, "the graph", error) ||
      !graph_create(graph, (uint32_t)size.objects, size.slots,
                    (uint32_t)root_count(&recipe->parts[0]), error))
    return false;
  /* Makes shuffling the finished graph of one shape the same as its `layout=shuffled`. */
  graph->seed = stream(recipe, 0, STREAM_SHUFFLE).state;
  if (add_parts(recipe, graph, error) && place_parts(recipe, layout, graph, error)) return true;
  graph_free(graph);
  return false;
}
