/* Gray work behind one lock, which any thread may add to or take from. It is how work reaches the
 * markers from outside, and all that `shared-queue` has. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "base/error.h"
#include "mark/gray.h"

typedef struct {
  alignas(CACHE_LINE) pthread_mutex_t lock;
  Gray *entries;
  size_t capacity;
  _Atomic size_t size; /* changed under the lock; read without it as a hint */
  bool overflowed;     /* it could not grow, and dropped work: the cycle must be discarded */
} Pool;

bool pool_create(Pool *pool, size_t capacity, Error *error);
void pool_destroy(Pool *pool);

void pool_put(Pool *pool, const Gray *entries, size_t count);
/* Takes the newest entries: at most `most`, and at most a fair share among `takers`. */
size_t pool_take(Pool *pool, Gray *entries, size_t most, unsigned takers);

static inline size_t pool_size(const Pool *pool) {
  return atomic_load_explicit(&pool->size, memory_order_relaxed);
}
