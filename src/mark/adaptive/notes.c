#include "mark/adaptive/notes.h"

/* Splitters that wait for their notes to be read, and as many that are done: within the slack. */
enum { AT_A_TIME = RANGE_MIN_SLOTS };

/* Makes room in the frontier, by moving those from `first` to `done` into the deque. */
static void set_aside(Frontier *frontier, Object **first, Object **done) {
  for (Object **splitter = first; splitter < done; splitter++)
    deque_push(&frontier->worker->deque, gray_of(*splitter));
  memmove(first, done, (size_t)(frontier->tail - done) * sizeof *done);
  frontier->tail -= done - first;
}

size_t shade_exits(const Notes *notes, Frontier *frontier, size_t block) {
  size_t count = 0;
  for (Object **first = frontier->tail, **next = first;;) {
    for (Exits rest = word_load(&notes->exits[block]) & ~WHOLE_WALK; rest; rest >>= EXIT_BITS) {
      size_t granule = splitter_granule(notes->block_shift, exit_block(rest));
      if (!bitmap_set(notes->heap.marks, granule)) continue;
      *frontier->tail++ = object_at(notes->heap, granule);
      count++;
    }
    if (next == frontier->tail || frontier->tail - next > AT_A_TIME) return count;
    block = granule_of(notes->heap, *next++) >> notes->block_shift;
    if (next - first < AT_A_TIME) continue;
    set_aside(frontier, first, next);
    next = first;
  }
}

size_t shade_all_exits(const Notes *notes, Frontier *frontier) {
  size_t count = 0;
  for (size_t block = 0; block < notes->blocks; block++) {
    if (!splitter_is_marked(notes, block)) continue;
    count += shade_exits(notes, frontier, block);
    if (frontier_size(frontier) > AT_A_TIME) frontier_spill(frontier, 0);
  }
  return count;
}
