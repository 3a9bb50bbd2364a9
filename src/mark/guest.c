/* Workers outside the team; declared in marking.h. */
#include "mark/marking.h"

enum {
  /* More than a slice of the default length can push, so that none pays for growth. */
  GUEST_CAPACITY = 1 << 16,
  /* Enough to fill a prefetch queue. */
  TAKE_MOST = 64,
  RETURN_BATCH = 1024,
};

bool guest_create(Worker *guest, Marking *marking, unsigned index, Error *error) {
  *guest = (Worker){.marking = marking, .index = index, .cpu = NO_CPU, .random = {index}};
  return deque_create(&guest->deque, GUEST_CAPACITY, error);
}

bool guest_take_work(Worker *guest) {
  Marking *marking = guest->marking;
  unsigned threads = marking->options.threads;
  Gray entries[TAKE_MOST];
  size_t count = pool_take(&marking->pool, entries, TAKE_MOST, 1);
  unsigned first = (unsigned)random_below(&guest->random, threads);
  for (unsigned i = 0; i < threads && count == 0; i++) {
    Deque *victim = &marking->workers[(first + i) % threads].deque;
    size_t half = deque_size(victim) / 2;
    while (count < MIN(half, TAKE_MOST) && (entries[count] = deque_steal(victim))) count++;
  }
  for (size_t i = 0; i < count; i++) deque_push(&guest->deque, entries[i]);
  return count > 0;
}

/* Relaxed, and with no pop's fence: no other thread looks at this deque. */
void guest_return_work(Worker *guest) {
  Deque *deque = &guest->deque;
  const DequeBuffer *buffer = atomic_load_explicit(&deque->buffer, memory_order_relaxed);
  int64_t top = atomic_load_explicit(&deque->top, memory_order_relaxed);
  for (size_t left = deque_size(deque), count; left > 0; left -= count) {
    Gray entries[RETURN_BATCH];
    count = MIN(left, RETURN_BATCH);
    for (size_t i = 0; i < count; i++)
      entries[i] =
          atomic_load_explicit(&buffer->entries[top++ & buffer->mask], memory_order_relaxed);
    pool_put(&guest->marking->pool, entries, count);
  }
  atomic_store_explicit(&deque->top, top, memory_order_relaxed);
}
