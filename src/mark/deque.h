/* A growable work-stealing deque of gray work (Chase and Lev, 2005), with the orderings that Le,
 * Pop, Cohen and Zappa Nardelli (2013) proved for C11.
 * The owner pushes and pops at the bottom; any thread may steal from the top.
 * Every pushed entry is returned exactly once. */
#pragma once

#include <stdatomic.h>

#include "base/error.h"
#include "mark/gray.h"

typedef struct DequeBuffer {
  struct DequeBuffer *outgrown; /* a thief may still be reading it */
  int64_t mask;
  _Atomic Gray entries[];
} DequeBuffer;

/* Indices only grow, and are signed because a pop takes `bottom` below `top` for a moment. */
typedef struct {
  alignas(CACHE_LINE) _Atomic int64_t top;
  alignas(CACHE_LINE) _Atomic int64_t bottom;
  _Atomic(DequeBuffer *) buffer;
  bool overflowed; /* it could not grow, and dropped work: the cycle must be discarded */
} Deque;

/* `capacity` is a power of two. */
bool deque_create(Deque *deque, size_t capacity, Error *error);
void deque_destroy(Deque *deque);
/* Frees outgrown buffers, when no thread can be stealing. Returns the bytes held until now. */
size_t deque_trim(Deque *deque);

/* The slow path of deque_push. */
DequeBuffer *deque_grow(Deque *deque, int64_t top, int64_t bottom);

/* Returns 0 when the deque is empty or another thread won the entry. */
Gray deque_steal(Deque *deque);

/* A hint, unless the deque is at rest. */
static inline size_t deque_size(const Deque *deque) {
  int64_t size = atomic_load_explicit(&deque->bottom, memory_order_relaxed) -
                 atomic_load_explicit(&deque->top, memory_order_relaxed);
  return size > 0 ? (size_t)size : 0;
}

static inline void deque_push(Deque *deque, Gray gray) {
  int64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed);
  /* Acquire: a thief has read the entry that this push may overwrite. */
  int64_t top = atomic_load_explicit(&deque->top, memory_order_acquire);
  DequeBuffer *buffer = atomic_load_explicit(&deque->buffer, memory_order_relaxed);
  if (unlikely(bottom - top > buffer->mask) && !(buffer = deque_grow(deque, top, bottom))) return;
  atomic_store_explicit(&buffer->entries[bottom & buffer->mask], gray, memory_order_relaxed);
  /* Release: a thief that sees the new bottom sees the entry. */
  atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_release);
}

/* Returns 0 when the deque is empty. Every store to `bottom` releases, because a thief may read any
 * of them in place of the push's. */
static inline Gray deque_pop(Deque *deque) {
  if (deque_size(deque) == 0) return 0;
  int64_t bottom = atomic_load_explicit(&deque->bottom, memory_order_relaxed) - 1;
  DequeBuffer *buffer = atomic_load_explicit(&deque->buffer, memory_order_relaxed);
  atomic_store_explicit(&deque->bottom, bottom, memory_order_release);
  /* Pairs with the fence in deque_steal: owner and thief cannot both take the last entry. */
  atomic_thread_fence(memory_order_seq_cst);
  int64_t top = atomic_load_explicit(&deque->top, memory_order_relaxed);
  Gray gray = atomic_load_explicit(&buffer->entries[bottom & buffer->mask], memory_order_relaxed);
  if (likely(bottom - top > 0)) return gray;
  if (bottom != top || !atomic_compare_exchange_strong(&deque->top, &top, top + 1)) gray = 0;
  atomic_store_explicit(&deque->bottom, bottom + 1, memory_order_release);
  return gray;
}

/* Pushes all but the first `keep` or fewer slots as ranges, and returns those. */
Slots deque_push_beyond(Deque *deque, Slots slots, size_t keep);

static inline Slots deque_push_excess(Deque *deque, Slots slots) {
  return deque_push_beyond(deque, slots, RANGE_MIN_SLOTS);
}
