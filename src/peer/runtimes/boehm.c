/* The graph inside the Boehm-Demers-Weiser collector, timed between its own mark events. */
#define GC_THREADS
#include <gc/gc.h>
#include <gc/gc_mark.h>
#include <gc/gc_typed.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "platform/clock.h"
#include "program.h"

/* An overflow costs a rescan of the heap and doubles the mark stack, so this many are plenty. */
enum { MAX_WARM_UPS = 12, FIRST_MARK_STACK_ENTRIES = 4096 };
enum { STACK_BYTES = 1 << 20 };

static GraphFile graph;
/* Both come from malloc, so the collector sees them only while they are registered as roots. */
static void **objects, **roots;

static uint64_t start_ns, mark_ns, marked_objects;
static bool counts_marks;

static void on_event(GC_EventType event) {
  if (event == GC_EVENT_MARK_START) start_ns = clock_now();
  if (event != GC_EVENT_MARK_END) return;
  mark_ns = clock_now() - start_ns;
  if (!counts_marks) return;
  for (uint64_t i = 0; i < graph.objects; i++)
    marked_objects += GC_base(objects[i]) && GC_is_marked(objects[i]);
}

/* Whatever handles objects runs on a new thread with a blank stack. Otherwise the collector would
 * find stale addresses in its own frames and registers, and keep garbage alive through them. */
static void run_apart(void *(*work)(void *)) {
  static _Alignas(4096) char stack[STACK_BYTES];
  pthread_attr_t attributes;
  pthread_t thread;
  memset(stack, 0, sizeof stack);
  if (pthread_attr_init(&attributes) || pthread_attr_setstack(&attributes, stack, sizeof stack) ||
      pthread_create(&thread, &attributes, work, NULL))
    program_fail("cannot start a thread");
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
}

static void *run_collector(void *unused) {
  GC_enable();
  GC_gcollect();
  GC_disable();
  return unused;
}

static uint64_t collect(void) {
  run_apart(run_collector);
  return mark_ns;
}

static void *bait;

/* Pushes an object on a private stack that is full, which the collector takes for its own. */
static void feign_overflow(void) {
  /* On overflow it steps back some hundreds of two-word entries. */
  static GC_word entries[2 * FIRST_MARK_STACK_ENTRIES];
  struct GC_ms_entry *full = (struct GC_ms_entry *)&entries[FIRST_MARK_STACK_ENTRIES];
  GC_mark_and_push(bait, full, full, &bait);
}

/* libgc has no setting for its mark stack's size. Growing it by real overflows takes a minute on a
 * large random graph, and no time on an empty heap. Works only before any thread starts. */
static void grow_mark_stack(uint64_t entries) {
  bait = GC_malloc(WORD_BYTES);
  GC_set_push_other_roots(feign_overflow);
  for (uint64_t size = FIRST_MARK_STACK_ENTRIES; size < entries; size *= 2) run_collector(NULL);
  /* From here on, other threads' stacks hold no roots. */
  GC_set_push_other_roots(NULL);
  GC_free(bait);
}

static void *allocate_object(size_t words, size_t slots) {
  if (slots == 0) return GC_malloc_atomic(words * WORD_BYTES);
  if (words - slots < LONG_PADDING_WORDS) return GC_malloc(words * WORD_BYTES);
  /* The descriptor takes a word, as the header does in the graph. */
  return GC_malloc_explicitly_typed((words - 1) * WORD_BYTES, slots * WORD_BYTES | GC_DS_LENGTH);
}

static void *build(void *unused) {
  for (uint64_t i = 0; i < graph.objects; i++) {
    objects[i] = allocate_object(program_object_words(&graph, i), graph.slot_count[i]);
    if (!objects[i]) program_fail("out of memory");
  }
  const uint32_t *target = graph.target;
  for (uint64_t i = 0; i < graph.objects; i++)
    for (uint32_t slot = 0; slot < graph.slot_count[i]; slot++, target++)
      ((void **)objects[i])[slot] = *target == NULL_TARGET ? NULL : objects[*target];
  for (uint64_t i = 0; i < graph.roots; i++) roots[i] = objects[graph.root[i]];
  return unused;
}

static void load(void) {
  graph = program_graph();
  objects = calloc(graph.objects + 1, sizeof *objects);
  roots = calloc(graph.roots + 1, sizeof *roots);
  /* One stretch of memory, on huge pages from the first touch. The heap can still grow. */
  if (!objects || !roots || !GC_expand_hp(program_setting("GRAYSET_BYTES") / 8 * 9))
    program_fail("out of memory");
  program_use_huge_pages();
  run_apart(build);
  GC_add_roots(roots, roots + graph.roots + 1);
}

/* Collects until the mark stack has stopped growing, as it would have in a long-lived program. */
static void warm_up(void) {
  if (program_setting("GRAYSET_GARBAGE")) GC_add_roots(objects, objects + graph.objects);
  for (unsigned round = 0; round < MAX_WARM_UPS; round++) {
    size_t bytes_before = GC_get_obtained_from_os_bytes();
    program_use_huge_pages();
    collect();
    if (GC_get_obtained_from_os_bytes() == bytes_before) break;
  }
  GC_remove_roots(objects, objects + graph.objects);
}

int main(void) {
  uint64_t cycles = program_setting("GRAYSET_CYCLES");
  /* Interior pointers would add a byte to each object, and so make 32 bytes 48. */
  GC_set_all_interior_pointers(0);
  GC_set_no_dls(1);
  GC_INIT();
  GC_clear_roots();
  GC_disable();
  GC_make_descriptor(&(GC_word){1}, 1); /* typed objects are not scanned until one is made */
  grow_mark_stack(program_setting("GRAYSET_OBJECTS"));
  GC_start_mark_threads();
  GC_set_on_collection_event(on_event);
  unsigned version = GC_get_version();
  printf("fact version libgc %u.%u.%u\n", version >> 16, version >> 8 & 255, version & 255);

  collect();
  for (unsigned cycle = 0; cycle < EMPTY_CYCLES; cycle++) printf("empty %" PRIu64 "\n", collect());
  load();
  warm_up();
  for (uint64_t cycle = 1; cycle <= cycles; cycle++) {
    counts_marks = cycle == cycles;
    printf("cycle %" PRIu64 " %d\n", collect(), GC_get_parallel() + 1);
  }
  printf("live %" PRIu64 "\n", marked_objects);
  return 0;
}
