#include "mark/adaptive/landmarks.h"

enum {
  /* A search is given up after this many times the usual distance between landmarks. */
  PATIENCE = 32,
  /* It remembers about this many, so as not to turn back in a doubly linked list. A prime, since
   * landmarks are a power of two apart. */
  SEEN_BLOCKS = 251,
  /* Forks that may wait for their turn. */
  MOST_WAITING = 64,
};

/* Does its part for one landmark. Returns how many splitters it shaded. */
typedef size_t (*Visit)(const Notes *notes, size_t landmark, Deque *deque);

typedef struct {
  Adaptive *adaptive;
  const Notes *notes;
  const char *gear;
  Visit visit;
  _Atomic size_t next_landmark, shaded;
} Pass;

static bool is_landmark(const Notes *notes, size_t block) {
  return block % ((size_t)1 << notes->landmark_shift) == 0;
}

/* The first two other landmarks that this one leads to, as exits. */
static Exits find_links(const Notes *notes, size_t start) {
  Exits links = 0;
  size_t waiting[MOST_WAITING], head = 0, tail = 0;
  uint32_t seen[SEEN_BLOCKS] = {};
  waiting[tail++] = start;
  while (head < tail && head < (size_t)PATIENCE << notes->landmark_shift) {
    size_t block = waiting[head++ % MOST_WAITING];
    for (Exits rest = notes->exits[block] & ~WHOLE_WALK; rest; rest >>= EXIT_BITS) {
      size_t exit = exit_block(rest);
      if (exit == start || seen[exit % SEEN_BLOCKS] == exit + 1) continue;
      seen[exit % SEEN_BLOCKS] = (uint32_t)exit + 1;
      if (!is_landmark(notes, exit)) {
        if (tail - head < MOST_WAITING) waiting[tail++ % MOST_WAITING] = exit;
      } else if (links) {
        return links << EXIT_BITS | (exit + 1);
      } else {
        links = exit + 1;
      }
    }
  }
  return links;
}

/* Shades what a marked splitter leads to: by the links, or else by the exits as far as landmarks.
 */
static size_t shade_onward(const Notes *notes, size_t block, bool by_links, Deque *deque) {
  if (!splitter_is_marked(notes, block)) return 0;
  size_t waiting[MOST_WAITING], count = 0, shaded = 0;
  for (;; block = waiting[--count]) {
    Object *gray[2];
    Exits exits = by_links ? notes->links[block >> notes->landmark_shift] : notes->exits[block];
    for (Object **end = shade_exits(notes, exits, gray); end-- > gray; shaded++) {
      size_t exit = block_of(notes, *end);
      deque_push(deque, gray_of(*end));
      if (is_landmark(notes, exit) == by_links && count < MOST_WAITING) waiting[count++] = exit;
    }
    if (count == 0) return shaded;
  }
}

/* Also climbs to the nearest landmarks, from each block between this one's address and the next's.
 */
static size_t survey(const Notes *notes, size_t landmark, Deque *deque) {
  notes->links[landmark] = find_links(notes, landmark << notes->landmark_shift);
  size_t end = MIN((landmark + 1) << notes->landmark_shift, notes->blocks), shaded = 0;
  for (size_t block = landmark << notes->landmark_shift; block < end; block++)
    if (!is_landmark(notes, block)) shaded += shade_onward(notes, block, false, deque);
  return shaded;
}

static size_t shade_from_landmark(const Notes *notes, size_t landmark, Deque *deque) {
  return shade_onward(notes, landmark << notes->landmark_shift, false, deque);
}

static void pass_task(void *context, unsigned member) {
  Pass *pass = context;
  Worker *worker = &pass->adaptive->marking->workers[member];
  size_t shaded = 0;
  worker_turn_to(worker, ACTIVITY_BUSY, pass->gear);
  for (size_t i; (i = atomic_fetch_add(&pass->next_landmark, 1)) < landmark_count(pass->notes);)
    shaded += pass->visit(pass->notes, i, &worker->deque);
  atomic_fetch_add(&pass->shaded, shaded);
  if (member > 0) worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

static size_t run_pass(Pass pass) {
  adaptive_with_team(pass.adaptive, pass_task, &pass);
  return atomic_load(&pass.shaded);
}

size_t landmarks_spread(Adaptive *adaptive, const Notes *notes, const char *gear) {
  size_t shaded = run_pass((Pass){adaptive, notes, gear, survey});
  Deque *deque = &adaptive->marking->workers->deque;
  /* Where a link is missing, a pass gets as far as the next landmark. */
  for (size_t more = 1; more > 0; shaded += more) {
    for (size_t i = 0; i < landmark_count(notes); i++)
      shaded += shade_onward(notes, i << notes->landmark_shift, true, deque);
    more = run_pass((Pass){adaptive, notes, gear, shade_from_landmark});
  }
  return shaded;
}
