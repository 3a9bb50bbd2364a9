#include "base/choice.h"

#include <strings.h>

const void *choice_find(const ChoiceTable *table, const char *name, Error *error) {
  for (const Choice *const *row = table->rows; *row; row++)
    if (strcasecmp((*row)->name, name) == 0) return *row;
  error_set(error, "unknown %s '%.200s'; choose from", table->kind, name);
  for (const Choice *const *row = table->rows; *row; row++)
    error_append(error, "%s %s", row == table->rows ? "" : ",", (*row)->name);
  return nullptr;
}

uint64_t counter_take(Counter *counter) {
  uint64_t total = 0;
  for (unsigned thread = 0; thread < MAX_THREADS; thread++) {
    total += counter->threads[thread].count;
    counter->threads[thread].count = 0;
  }
  return total;
}
