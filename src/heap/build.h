/* From a Graph to a Heap, and back to check its marks. */
#pragma once

#include "graph/reference.h"
#include "heap/heap.h"

typedef struct {
  Heap *heap;
  AllocationCache cache; /* the building thread's; its allocated_bytes is the heap's size */
  Object **objects;      /* by index in the Graph; no marker sees this */
  uint32_t object_count;
} BuiltHeap;

/* Allocates the objects in index order and links them. There is room for `growth_bytes` more of
 * objects with slots. All of it is faulted in, so that no timing measures a first touch. */
bool heap_build(const Graph *graph, const HeapOptions *options, size_t growth_bytes,
                BuiltHeap *built, Error *error);
void built_heap_free(BuiltHeap *built);

/* An upper estimate of what heap_build takes, for objects of this number and total size. */
double heap_build_memory(double objects, double object_bytes);

typedef struct {
  uint64_t marked;
  uint64_t lost;     /* live and not marked */
  uint64_t floating; /* marks on anything that is not a live object */
} MarkCheck;

/* Compares the marks with the reference, object for object. */
MarkCheck heap_check_marks(const BuiltHeap *built, const Graph *graph, const Reference *reference);
