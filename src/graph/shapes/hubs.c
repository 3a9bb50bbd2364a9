/* Power-law in-degree. A binary tree keeps every object reachable, and every slot that the tree
 * does not need refers to a hub. The hubs are the first objects, the most popular first. */
#include "graph/shapes/shape.h"

enum { DEGREE, HUBS };

static void count(uint64_t objects, const uint64_t *values, Census *census) {
  census_add(census, objects, objects * values[DEGREE]);
}

/* Zipf's law by octaves: ranks 1, 2 to 3, 4 to 7 and so on are equally likely, so the in-degree of
 * rank r falls as 1 / r. */
static uint64_t draw_hub(Random *random, uint64_t hubs) {
  uint64_t octaves = 64 - __builtin_clzll(hubs);
  for (;;) {
    uint64_t bits = random_next(random);
    uint64_t first = UINT64_C(1) << ((bits >> 32) * octaves >> 32);
    uint64_t rank = first + (bits & (first - 1));
    if (rank <= hubs) return rank - 1;
  }
}

static bool generate(uint64_t objects, const uint64_t *values, Builder *builder, Error *error) {
  (void)error;
  uint64_t hubs = values[HUBS] ? MIN(values[HUBS], objects) : objects;
  for (uint64_t i = 0, child = 1; i < objects; i++) {
    builder_object(builder);
    for (uint64_t slot = 0; slot < values[DEGREE]; slot++)
      builder_refer(builder,
                    slot < 2 && child < objects ? child++ : draw_hub(&builder->random, hubs));
  }
  return true;
}

const Shape hubs_shape = {
    {"hubs", "power-law in-degree: a few objects draw most references"},
    count,
    generate,
    {[DEGREE] = {"degree", "references in an object", "4", 2, GRAPH_MAX_OBJECT_SLOTS},
     [HUBS] = {"hubs", "objects that share the power law; by default all", nullptr, 1,
               GRAPH_MAX_OBJECTS}},
};
