/* Telling scattered targets, and scanning objects that have them. */
#include "mark/adaptive/scattered.h"

#include <stdlib.h>

#include "support/marked_heap.h"
#include "support/test.h"

static bool scattered(uintptr_t first, uintptr_t step) {
  constexpr uintptr_t source = (uintptr_t)1 << 40;
  Object *targets[SCATTER_SAMPLE];
  for (size_t i = 0; i < SCATTER_SAMPLE; i++) targets[i] = (Object *)(source + first + i * step);
  return are_scattered((void *)source, (Slots){targets, SCATTER_SAMPLE}, 20);
}

TEST(only_targets_that_are_far_from_their_source_and_each_other_are_scattered) {
  enum { MIB = 1 << 20, GIB = 1 << 30 };
  assert_true(scattered(GIB, MIB));
  assert_false(scattered(0, MIB));
  assert_false(scattered(GIB, 32));
  assert_false(scattered(GIB, 0));
}

/* Any number of targets, fewer than it delays too. */
TEST(a_delaying_scan_leaves_the_same_lane_as_a_plain_one) {
  TestHeap *heap = test_heap("random:objects=5k,degree=3");
  const Heap *memory = heap->built.heap;
  size_t words = heap_bitmap_words(memory);
  Object *objects[2 * PREFETCH_DISTANCE] = {memory->roots[0]};
  for (size_t i = 1; i < COUNT_OF(objects); i++) objects[i] = objects[i - 1]->slots[i % 3];
  for (size_t count = 1; count <= PREFETCH_DISTANCE; count++) {
    Lane plain = {heap_view(memory), calloc(words, sizeof(uint64_t))};
    Lane delayed = {heap_view(memory), calloc(words, sizeof(uint64_t))};
    assert_int_equal(portable_kernels.scanner.objects(&plain, objects, count), count);
    assert_int_equal(scan_delaying(&delayed, objects, count), count);
    assert_int_equal(delayed.slots, 3 * count);
    /* The first object is live, and may count as found. */
    bitmap_set(plain.bits, granule_of(plain.heap, objects[0]));
    bitmap_set(delayed.bits, granule_of(plain.heap, objects[0]));
    assert_memory_equal(delayed.bits, plain.bits, words * sizeof(uint64_t));
    free(plain.bits);
    free(delayed.bits);
  }
  test_heap_free(heap);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(only_targets_that_are_far_from_their_source_and_each_other_are_scattered),
      cmocka_unit_test(a_delaying_scan_leaves_the_same_lane_as_a_plain_one),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
