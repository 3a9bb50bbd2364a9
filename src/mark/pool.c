#include "mark/pool.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "platform/pages.h"

bool pool_create(Pool *pool, size_t capacity, Error *error) {
  *pool = (Pool){.lock = PTHREAD_MUTEX_INITIALIZER};
  if (!array_reserve(&pool->entries, &pool->capacity, capacity, sizeof(Gray), error)) return false;
  pages_touch(pool->entries, capacity * sizeof(Gray));
  return true;
}

void pool_destroy(Pool *pool) { free(pool->entries); }

void pool_put(Pool *pool, const Gray *entries, size_t count) {
  if (count == 0) return;
  pthread_mutex_lock(&pool->lock);
  size_t size = pool_size(pool);
  Error ignored;
  if (array_reserve(&pool->entries, &pool->capacity, size + count, sizeof(Gray), &ignored)) {
    memcpy(pool->entries + size, entries, count * sizeof(Gray));
    atomic_store_explicit(&pool->size, size + count, memory_order_relaxed);
  } else {
    pool->overflowed = true;
  }
  pthread_mutex_unlock(&pool->lock);
}

size_t pool_take(Pool *pool, Gray *entries, size_t most, unsigned takers) {
  if (pool_size(pool) == 0) return 0;
  pthread_mutex_lock(&pool->lock);
  size_t size = pool_size(pool), count = MIN(most, howmany(size, takers));
  memcpy(entries, pool->entries + size - count, count * sizeof(Gray));
  atomic_store_explicit(&pool->size, size - count, memory_order_relaxed);
  pthread_mutex_unlock(&pool->lock);
  return count;
}
