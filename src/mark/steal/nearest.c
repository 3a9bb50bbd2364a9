#include "mark/steal/steal.h"

static Worker *choose(Worker *thief, unsigned attempt) {
  Marking *marking = thief->marking;
  return &marking->workers[thief->neighbours[attempt % (marking->options.threads - 1)]];
}

const StealPolicy nearest_steal = {
    {"nearest", "workers that share a core, a cache or a node first"}, choose};
