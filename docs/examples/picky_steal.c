/* A steal policy that passes over victims with little to take. */
#include "mark/steal/steal.h"

static Parameter least = {"least-loot", "entries that make a victim worth robbing", 4, 0, 1e6,
                          true};
static Counter passed_over = {"victims_passed_over", "victims that had too little"};

static Worker *choose(Worker *thief, unsigned) {
  Worker *victim = random_victim(thief);
  if ((double)deque_size(&victim->deque) >= least.value) return victim;
  counter_add(&passed_over, thief->index, 1);
  return random_victim(thief);
}

const StealPolicy picky_steal = {
    {"picky", "a random worker, or another if that has too little",
     (Parameter *const[]){&least, nullptr}, (Counter *const[]){&passed_over, nullptr}},
    choose,
};
