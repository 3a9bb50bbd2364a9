#include "mark/steal/steal.h"

static Worker *choose(Worker *thief, unsigned) {
  Worker *first = random_victim(thief), *second = random_victim(thief);
  return deque_size(&first->deque) >= deque_size(&second->deque) ? first : second;
}

const StealPolicy best_of_two_steal = {{"best-of-two", "the fuller of two random workers"}, choose};
