/* What only shows at size. */
#include <stdio.h>

#include "support/marked_heap.h"
#include "support/test.h"

static MarkResult mark(TestHeap *heap, const Choice *marker) {
  MarkOptions options =
      test_mark_options(marker->name, ((const Marker *)marker)->uses & USES_THREADS ? 2 : 1);
  return assert_options_mark_right(heap, &options);
}

TEST(a_chain_of_50m_objects_overflows_nothing) {
  TestHeap *heap = test_heap("chain:objects=50m,size=16");
  for (const Choice *const *marker = markers.rows; *marker; marker++) mark(heap, *marker);
  test_heap_free(heap);
}

TEST(garbage_leaves_the_objects_scanned_unchanged) {
  static const char *const shapes[] = {"chain:layout=shuffled", "tree:layout=ordered"};
  for (size_t i = 0; i < COUNT_OF(shapes); i++) {
    char text[128];
    snprintf(text, sizeof text, "%s,objects=1m", shapes[i]);
    TestHeap *clean = test_heap(text);
    snprintf(text, sizeof text, "%s,objects=16m,garbage=0.9375", shapes[i]);
    TestHeap *dirty = test_heap(text);
    assert_int_equal(dirty->reference.live_objects, 1000000);
    for (const Choice *const *marker = markers.rows; *marker; marker++)
      assert_int_equal(mark(dirty, *marker).scanned_objects, mark(clean, *marker).scanned_objects);
    test_heap_free(clean);
    test_heap_free(dirty);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_chain_of_50m_objects_overflows_nothing),
      cmocka_unit_test(garbage_leaves_the_objects_scanned_unchanged),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
