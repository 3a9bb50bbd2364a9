#include "collect/invocation.h"
#include "mark/markers/markers.h"
#include "support/marked_heap.h"
#include "support/test.h"

typedef struct {
  Recorder recorder;
  CycleSample cycles[8];
  size_t count;
} Cycles;

static void keep_cycles(Recorder *recorder, const Sample *sample) {
  Cycles *kept = (Cycles *)recorder;
  if (sample->kind == SAMPLE_CYCLE) kept->cycles[kept->count++] = sample->cycle;
}

static Cycles run(const Marker *marker) {
  Error error;
  TestHeap *heap = test_heap("tree:objects=1000,garbage=0.5");
  Invocation invocation = {&heap->graph,
                           &heap->reference,
                           test_topology(),
                           (const NumaPolicy *)numa_policies.rows[0],
                           heap->built.heap->options,
                           test_mark_options("serial", 1),
                           .cycles = 3};
  invocation.mark.marker = marker;
  Cycles kept = {{keep_cycles}};
  assert_succeeds(stw_mode.run(&invocation, &kept.recorder, &error), &error);
  test_heap_free(heap);
  return kept;
}

TEST(the_warm_up_is_discarded_and_the_sweep_follows_the_last_cycle) {
  Cycles kept = run(&serial_marker);
  assert_int_equal(kept.count, 3);
  for (size_t i = 0; i < kept.count; i++) {
    assert_int_equal(kept.cycles[i].cycle, i + 1);
    assert_int_equal(kept.cycles[i].status, STATUS_OK);
    assert_int_equal(kept.cycles[i].marked_objects, 500);
    assert_int_equal(kept.cycles[i].sweep_ns != UNMEASURED, i == 2);
  }
}

/* The count comes out right, so only a check of each object can tell. */
static void mark_garbage_in_place_of_the_root(Worker *worker) {
  serial_marker.mark(worker);
  Heap *heap = worker->marking->heap;
  size_t root = granule_of(heap_view(heap), heap->roots[0]), garbage = 0;
  while (!bitmap_test(heap->starts, garbage) || bitmap_test(heap->marks, garbage)) garbage++;
  bitmap_set(heap->marks, garbage);
  heap->marks[root / WORD_BITS] ^= bit_mask(root);
}

static void mark_inside_an_object_too(Worker *worker) {
  serial_marker.mark(worker);
  Heap *heap = worker->marking->heap;
  bitmap_set(heap->marks, granule_of(heap_view(heap), heap->roots[0]) + 1);
}

static void assert_wrong(void (*mark)(Worker *), uint64_t lost, uint64_t floating) {
  Marker broken = serial_marker;
  broken.mark = mark;
  Cycles kept = run(&broken);
  assert_int_equal(kept.count, 1);
  assert_int_equal(kept.cycles[0].status, STATUS_WRONG);
  assert_int_equal(kept.cycles[0].lost_objects, lost);
  assert_int_equal(kept.cycles[0].floating_objects, floating);
}

TEST(a_broken_marker_is_reported_wrong) {
  assert_wrong(mark_garbage_in_place_of_the_root, 1, 1);
  assert_wrong(mark_inside_an_object_too, 0, 1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_warm_up_is_discarded_and_the_sweep_follows_the_last_cycle),
      cmocka_unit_test(a_broken_marker_is_reported_wrong),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
