/* What an allocator gives a Heap. */
#pragma once

#include "heap/heap.h"

struct Allocator {
  Choice choice;
  /* Set up and release heap->allocator_state. `destroy` also follows a `create` that failed. */
  bool (*create)(Heap *heap, Error *error);
  void (*destroy)(Heap *heap);
  /* Likewise for cache->state. */
  bool (*open)(AllocationCache *cache, Error *error);
  void (*close)(AllocationCache *cache);
  /* Memory on a granule, or nullptr. Raises *bytes, whole granules, to what it set aside. */
  void *(*take)(AllocationCache *cache, SpaceKind space, size_t *bytes);
  void (*release)(AllocationCache *cache, SpaceKind space, void *memory, size_t bytes);
  /* How much memory a thread takes at a time. `take` and `release` count it in the cache. */
  size_t grain_bytes;
  /* Optional: marks the memory that the cache holds for objects to come. */
  void (*blacken_ahead)(AllocationCache *cache);
};

extern const Allocator jemalloc_allocator, bump_allocator;

/* Raises a space's top, from any thread. nullptr when the space is full. */
char *space_take(Space *space, size_t bytes, size_t alignment);
