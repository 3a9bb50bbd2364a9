/* The textbook loop: one thread, one stack, no atomics, no prefetching and no special cases. */
#include <stdlib.h>

#include "base/allocate.h"
#include "mark/markers/markers.h"

static Counter widest_gray = {"widest_gray", "the most objects that were gray at once"};

typedef struct {
  Object **objects;
  size_t capacity;
} Stack;

static NEVER_INLINE bool stack_grow(Worker *worker, size_t needed) {
  Stack *stack = worker->marking->state;
  bool grown =
      array_reserve(&stack->objects, &stack->capacity, needed, sizeof(Object *), &(Error){});
  worker->marking->state_bytes = stack->capacity * sizeof(Object *);
  worker->deque.overflowed |= !grown;
  return grown;
}

static void serial_mark(Worker *worker) {
  const Heap *heap = worker->marking->heap;
  HeapView view = heap_view(heap);
  Stack *stack = worker->marking->state;
  size_t size = 0, widest = 0, scanned = 0;
  for (Slots slots = {heap->roots, heap->root_count};; scanned++) {
    if (unlikely(size + slots.count > stack->capacity) && !stack_grow(worker, size + slots.count))
      return;
    for (size_t i = 0; i < slots.count; i++) {
      Object *target = slots.first[i];
      if (!target || is_marked(view, target)) continue;
      try_mark_alone(view, target);
      stack->objects[size++] = target;
    }
    widest = MAX(widest, size);
    if (size == 0) break;
    Object *object = stack->objects[--size];
    slots = (Slots){object->slots, object->slot_count};
  }
  worker->stats.scanned_objects = scanned;
  counter_add(&widest_gray, worker->index, widest);
}

static bool serial_create(Marking *marking, Error *error) {
  return (marking->state = allocate(1, sizeof(Stack), error)) != nullptr;
}

static void serial_destroy(Marking *marking) {
  free(((Stack *)marking->state)->objects);
  free(marking->state);
}

const Marker serial_marker = {
    {"serial", "the textbook loop on one thread",
     .counters = (Counter *const[]){&widest_gray, nullptr}},
    .mark = serial_mark,
    .create = serial_create,
    .destroy = serial_destroy,
    .leads = true,
};
