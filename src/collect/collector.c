#include "collect/collector.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/markers/markers.h"

static size_t table_bytes(const Collector *collector) {
  return heap_bitmap_words(collector->heap) / CHUNK_WORDS *
         collector->barrier->table_bytes_per_chunk;
}

static bool create_table(Collector *collector, Error *error) {
  if (table_bytes(collector) == 0) return true;
  collector->table = pages_map(table_bytes(collector), collector->heap->options.pages, error);
  if (collector->table) pages_touch(collector->table, table_bytes(collector));
  return collector->table != nullptr;
}

static bool create_agents(Collector *collector, unsigned mutators, Error *error) {
  Marking *marking = collector->marking;
  marking->owner = collector;
  collector->markers = allocate_aligned(marking->options.threads, sizeof(Agent), error);
  collector->mutators = allocate_aligned(mutators, sizeof(Mutator), error);
  if (!collector->markers || !collector->mutators) return false;
  collector->mutator_count = mutators;
  for (unsigned i = 0; i < marking->options.threads; i++)
    if (!agent_create(&collector->markers[i], collector, &marking->workers[i], error)) return false;
  for (unsigned i = 0; i < mutators; i++)
    if (!mutator_create(&collector->mutators[i], collector, i, error)) return false;
  return true;
}

static bool assemble(Collector *collector, const Invocation *invocation, size_t growth_bytes,
                     unsigned first_thread, Error *error) {
  collector->barrier = invocation->barrier;
  collector->tracer = tracer_find(invocation->mark.marker, invocation->barrier, error);
  if (!collector->tracer ||
      !heap_build(invocation->graph, &invocation->heap, growth_bytes, &collector->built, error))
    return false;
  collector->heap = collector->built.heap;
  const AllocationCache *builder = &collector->built.cache;
  pacer_count(&collector->pacer, builder->taken_bytes, builder->returned_bytes);

  /* A tracer needs workers and their deques, but none of its marker's own scratch memory. */
  MarkOptions options = invocation->mark;
  options.marker = &chase_lev_marker;
  collector->marking =
      marking_create(collector->heap, invocation->topology, &options, first_thread, error);
  return collector->marking && create_table(collector, error) &&
         create_agents(collector, invocation->mutators, error);
}

Collector *collector_create(const Invocation *invocation, size_t growth_bytes,
                            unsigned first_thread, Error *error) {
  Collector *collector = allocate_aligned(1, sizeof *collector, error);
  if (!collector || assemble(collector, invocation, growth_bytes, first_thread, error))
    return collector;
  collector_destroy(collector);
  return nullptr;
}

void collector_destroy(Collector *collector) {
  if (!collector) return;
  for (unsigned i = 0; i < collector->mutator_count; i++) mutator_destroy(&collector->mutators[i]);
  for (unsigned i = 0; collector->markers && i < collector->marking->options.threads; i++)
    agent_destroy(&collector->markers[i]);
  free(collector->mutators);
  free(collector->markers);
  if (collector->table) pages_unmap(collector->table, table_bytes(collector));
  marking_destroy(collector->marking);
  built_heap_free(&collector->built);
  free(collector);
}

void collector_fail(Collector *collector, const Error *cause) {
  if (!atomic_exchange(&collector->failed, true)) collector->failure = *cause;
}

void collector_set_colour(Collector *collector, uintptr_t good_colour) {
  collector->good_colour = good_colour;
  for (unsigned i = 0; i < collector->mutator_count; i++) {
    collector->mutators[i].good_colour = good_colour;
    collector->mutators[i].bad_colour = good_colour ^ COLOURS;
  }
}

static void colour_slots(Slots slots, uintptr_t colour) {
  for (size_t i = 0; i < slots.count; i++) slots.first[i] = with_colour(slots.first[i], colour);
}

void collector_colour_references(Collector *collector) {
  if (!collector->barrier->read_slot) return;
  collector_set_colour(collector, COLOUR_EVEN);
  Heap *heap = collector->heap;
  colour_slots((Slots){heap->roots, heap->root_count}, COLOUR_EVEN);
  for (size_t word = 0, end = heap_words(heap, SPACE_SLOTS).end; word < end; word++) {
    for (uint64_t starts = heap->starts[word]; starts; starts &= starts - 1) {
      Object *object = object_at(heap_view(heap), word * WORD_BITS + __builtin_ctzll(starts));
      colour_slots(gray_slots(gray_of(object)), COLOUR_EVEN);
    }
  }
}
