#include "mark/deque.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "platform/pages.h"

static size_t buffer_bytes(int64_t capacity) {
  return sizeof(DequeBuffer) + (size_t)capacity * sizeof(Gray);
}

static DequeBuffer *buffer_create(int64_t capacity, Error *error) {
  DequeBuffer *buffer = allocate(1, buffer_bytes(capacity), error);
  if (!buffer) return nullptr;
  buffer->mask = capacity - 1;
  pages_touch(buffer, buffer_bytes(capacity));
  return buffer;
}

bool deque_create(Deque *deque, size_t capacity, Error *error) {
  *deque = (Deque){.buffer = buffer_create((int64_t)capacity, error)};
  return deque->buffer != nullptr;
}

size_t deque_trim(Deque *deque) {
  DequeBuffer *current = deque->buffer;
  size_t bytes = buffer_bytes(current->mask + 1);
  for (DequeBuffer *old; (old = current->outgrown); free(old)) {
    bytes += buffer_bytes(old->mask + 1);
    current->outgrown = old->outgrown;
  }
  return bytes;
}

void deque_destroy(Deque *deque) {
  if (deque->buffer) deque_trim(deque);
  free(deque->buffer);
}

DequeBuffer *deque_grow(Deque *deque, int64_t top, int64_t bottom) {
  DequeBuffer *old = atomic_load_explicit(&deque->buffer, memory_order_relaxed);
  DequeBuffer *grown = buffer_create(2 * (old->mask + 1), &(Error){});
  if (!grown) {
    deque->overflowed = true;
    return nullptr;
  }
  grown->outgrown = old;
  for (int64_t i = top; i < bottom; i++)
    atomic_init(&grown->entries[i & grown->mask],
                atomic_load_explicit(&old->entries[i & old->mask], memory_order_relaxed));
  /* Release: a thief that sees the new buffer sees the copied entries. */
  atomic_store_explicit(&deque->buffer, grown, memory_order_release);
  return grown;
}

Gray deque_steal(Deque *deque) {
  int64_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
  /* Pairs with the fence in deque_pop. */
  atomic_thread_fence(memory_order_seq_cst);
  int64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_acquire);
  if (bottom - top <= 0) return 0;
  DequeBuffer *buffer = atomic_load_explicit(&deque->buffer, memory_order_acquire);
  /* Read before the claim, which frees the entry for the owner to overwrite. */
  Gray gray = atomic_load_explicit(&buffer->entries[top & buffer->mask], memory_order_relaxed);
  return atomic_compare_exchange_strong(&deque->top, &top, top + 1) ? gray : 0;
}

Slots deque_push_beyond(Deque *deque, Slots slots, size_t keep) {
  Gray ranges[MAX_SPLIT_RANGES];
  for (unsigned i = 0, count = gray_split(&slots, keep, ranges); i < count; i++)
    deque_push(deque, ranges[i]);
  return slots;
}
