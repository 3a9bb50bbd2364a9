/* All gray work lives in one locked pool. Workers take a few entries, scan them, and put back what
 * they found: the design that work stealing replaced. */
#include "mark/markers/markers.h"
#include "mark/termination/termination.h"

enum { TAKE_BATCH = 32, PUT_BATCH = 512 };

typedef struct {
  Gray entries[PUT_BATCH + MAX_SPLIT_RANGES + RANGE_MIN_SLOTS];
  size_t count;
} Found;

static void put_back(Worker *worker, Found *found) {
  pool_put(&worker->marking->pool, found->entries, found->count);
  found->count = 0;
}

static void scan(Worker *worker, HeapView heap, Slots slots, Found *found) {
  found->count += gray_split(&slots, RANGE_MIN_SLOTS, found->entries + found->count);
  for (size_t i = 0; i < slots.count; i++) {
    Object *target = slots.first[i];
    if (target && try_mark(heap, target) && !is_leaf(heap, target))
      found->entries[found->count++] = gray_of(target);
  }
  if (found->count >= PUT_BATCH) put_back(worker, found);
}

static void shared_queue_mark(Worker *worker) {
  Marking *marking = worker->marking;
  HeapView heap = heap_view(marking->heap);
  Found found = {.count = 0};
  if (worker->index == 0)
    scan(worker, heap, (Slots){marking->heap->roots, marking->heap->root_count}, &found);
  for (;;) {
    put_back(worker, &found);
    Gray taken[TAKE_BATCH];
    size_t count = pool_take(&marking->pool, taken, TAKE_BATCH, marking->options.threads);
    if (count == 0 && termination_offer(worker)) return;
    worker_turn_to(worker, ACTIVITY_BUSY, nullptr);
    for (size_t i = 0; i < count; i++) {
      worker->stats.scanned_objects += !gray_is_range(taken[i]);
      scan(worker, heap, gray_slots(taken[i]), &found);
    }
  }
}

const Marker shared_queue_marker = {
    {"shared-queue", "one pool of gray objects behind a lock"},
    USES_THREADS | USES_TERMINATION,
    shared_queue_mark,
};
