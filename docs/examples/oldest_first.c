/* A marker that goes breadth first while its deque is short, so that thieves have work sooner. */
#include "mark/steal/steal.h"

static Parameter width = {"breadth", "a deque shorter than this is used as a queue", 64, 0, 1e6,
                          true};
static Counter oldest_taken = {"oldest_taken", "entries that were taken breadth first"};

static Gray take(Worker *worker) {
  if ((double)deque_size(&worker->deque) >= width.value) return deque_pop(&worker->deque);
  Gray oldest = deque_steal(&worker->deque);
  counter_add(&oldest_taken, worker->index, oldest != 0);
  return oldest ? oldest : deque_pop(&worker->deque);
}

static void scan(Worker *worker, HeapView heap, Gray gray) {
  worker->stats.scanned_objects += !gray_is_range(gray);
  Slots slots = deque_push_excess(&worker->deque, gray_slots(gray));
  for (size_t i = 0; i < slots.count; i++) {
    Object *target = slots.first[i];
    if (target && try_mark(heap, target) && !is_leaf(heap, target))
      deque_push(&worker->deque, gray_of(target));
  }
}

static void mark(Worker *worker) {
  HeapView heap = heap_view(worker->marking->heap);
  if (worker->index == 0) worker_shade_roots(worker);
  do {
    worker_turn_to(worker, ACTIVITY_BUSY, nullptr);
    for (Gray gray; (gray = take(worker));) scan(worker, heap, gray);
  } while (steal_or_terminate(worker, 1));
}

const Marker oldest_first_marker = {
    {"oldest-first", "breadth first until the deque is long enough",
     (Parameter *const[]){&width, nullptr}, (Counter *const[]){&oldest_taken, nullptr}},
    USES_THREADS | USES_TERMINATION | USES_STEAL,
    mark,
};
