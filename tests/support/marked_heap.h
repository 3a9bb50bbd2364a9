/* A graph, its reference and its heap, for tests that mark it. Any error fails the test. */
#pragma once

#include "heap/build.h"
#include "mark/marking.h"

typedef struct {
  Graph graph;
  Reference reference;
  BuiltHeap built;
} TestHeap;

/* This machine's, loaded once and before any thread is pinned. */
const Topology *test_topology(void);

/* Takes over the graph. */
TestHeap *test_heap_of(Graph graph, const char *allocator);
TestHeap *test_heap(const char *workload);
void test_heap_free(TestHeap *heap);
uint64_t live_objects_with_slots(const TestHeap *heap);

/* A seeded graph of up to `most_objects`: lists, runs, wide parts, large arrays, nulls, garbage. */
Graph random_graph(uint64_t seed, uint32_t most_objects);
/* Shuffled lists, linked one way or both, some dead, with values, a class, and rare side exits. */
Graph random_lists(uint64_t seed);

/* The defaults, unpinned. */
MarkOptions test_mark_options(const char *marker, unsigned threads);

/* Marks from white, and fails the test unless exactly the live objects are marked. */
MarkResult assert_marks_right(TestHeap *heap, Marking *marking);
MarkResult assert_options_mark_right(TestHeap *heap, const MarkOptions *options);
