#include "bench/shard.h"

#include <stdlib.h>
#include <string.h>

/* Whether both are of one shape, or the same file. */
static bool are_related(const Source *source, const Source *other) {
  if (source->is_file || other->is_file) return source == other;
  size_t length = strcspn(source->name, ":+");
  return length == strcspn(other->name, ":+") && strncmp(source->name, other->name, length) == 0;
}

/* Groups are dealt out in turn. They depend on the workloads alone, not on this machine's thread
 * counts, so that every shard deals them alike. */
static size_t group_of(const CaseList *cases, const Source *source, LeadingColumn compared) {
  if (compared == COLUMN_WORKLOAD) return 0;
  if (compared != COLUMN_OBJECTS && compared != COLUMN_SEED && compared != COLUMN_LAYOUT)
    return source->order;
  size_t group = 0;
  for (const Case *item = cases->items; !are_related(item->source, source); item++)
    group += !are_related(item[0].source, item[1].source);
  return group;
}

void shard_select(CaseList *cases, LeadingColumn compared, unsigned shard, unsigned shards) {
  size_t group = 0, kept = 0;
  for (size_t i = 0; i < cases->count; i++) {
    Case *item = &cases->items[i];
    if (i == 0 || item->source != item[-1].source) group = group_of(cases, item->source, compared);
    if (group % shards == shard - 1) continue;
    free(item->key);
    free(item->parameters);
    item->key = nullptr;
  }
  for (size_t i = 0; i < cases->count; i++)
    if (cases->items[i].key) cases->items[kept++] = cases->items[i];
  cases->count = kept;
}
