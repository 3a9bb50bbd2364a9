#include "mark/steal/steal.h"

Worker *random_victim(Worker *thief) {
  Marking *marking = thief->marking;
  return &marking->workers[thief->neighbours[random_below(&thief->random,
                                                          marking->options.threads - 1)]];
}

static Worker *choose(Worker *thief, unsigned) { return random_victim(thief); }

const StealPolicy random_steal = {{"random", "any other worker"}, choose};
