#include "collect/journal.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "heap/chunks.h"

static void note(Journal *journal, Touch touch) {
  if (array_reserve(&journal->touches, &journal->capacity, journal->count + 1, sizeof touch,
                    journal->error))
    journal->touches[journal->count++] = touch;
  else
    journal->failed = true;
}

static Object *noting_load(Mutator *mutator, Object *source, Slot *slot) {
  note(mutator->observer, (Touch){source, slot, *slot});
  return *slot;
}

static void noting_store(Mutator *mutator, Object *source, Slot *slot, Object *value) {
  note(mutator->observer, (Touch){source, slot, *slot, value});
  *slot = value;
}

static Object *noting_allocate(Mutator *mutator, uint32_t slot_count) {
  Journal *journal = mutator->observer;
  size_t next = journal->stock_used;
  if (next < journal->stock_count && journal->stock[next]->slot_count == slot_count) {
    heap_publish(&mutator->agent.cache, journal->stock[next]);
    return journal->stock[journal->stock_used++];
  }
  Object *object = plain_allocate(mutator, slot_count);
  if (!object || !array_reserve(&journal->stock, &journal->stock_capacity, next + 1,
                                sizeof(Object *), journal->error)) {
    error_set(journal->error, "out of memory for a block's objects; lower --block-steps");
    journal->failed = true;
    return nullptr;
  }
  journal->stock_count = MAX(journal->stock_count, next + 1);
  return journal->stock[journal->stock_used++] = object;
}

bool journal_rehearse(Journal *journal, Mutator *mutator, size_t steps, Error *error) {
  static const Access noting = {noting_load, noting_store, noting_store, noting_allocate};
  journal->count = journal->stock_used = 0;
  journal->error = error;
  mutator->observer = journal;
  mutator->program->run_through(mutator, steps, &noting);
  mutator->observer = nullptr;
  return !journal->failed;
}

void journal_free(Journal *journal) {
  free(journal->touches);
  free(journal->stock);
}
