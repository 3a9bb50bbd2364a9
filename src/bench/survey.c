#include "bench/survey.h"

#include "bench/source.h"
#include "platform/limits.h"

static double memory_needed(Case *item, const Topology *topology, bool two_builds) {
  const Peer *peer = case_peer(item);
  double objects = (double)item->objects;
  /* Ours, the .graph file for another program, and under --against that program's own. */
  double graphs = 1 + (peer || two_builds) + two_builds;
  double bytes = graphs * item->graph_bytes + objects * sizeof *((Reference *)0)->live;
  if (peer) return bytes + peer_memory_needed(peer, objects, item->object_bytes);
  Invocation invocation = case_invocation(item, topology);
  case_swap_parameters(item);
  bytes += case_mode(item)->memory_needed(&invocation, objects, item->object_bytes);
  case_swap_parameters(item);
  return bytes;
}

bool plan_survey(Plan *plan, const Topology *topology, const Observer *observer, Error *error) {
  const Case *largest = nullptr;
  double most = 0;
  for (size_t i = 0; i < plan->cases.count; i++) {
    Case *item = &plan->cases.items[i];
    if (i > 0 && item->source == item[-1].source &&
        item->axis[COLUMN_COPIES].number == item[-1].axis[COLUMN_COPIES].number) {
      item->objects = item[-1].objects;
      item->graph_bytes = item[-1].graph_bytes;
      item->object_bytes = item[-1].object_bytes;
    } else if (!source_survey(item, observer, error)) {
      return false;
    }
    double needed = memory_needed(item, topology, plan->options.against);
    if (needed > most) largest = item;
    most = MAX(most, needed);
  }
  return !largest || limits_check_memory(most, largest->axis[COLUMN_MARKER].row->name, error) ||
         error_context(error, "%s, a heap of %s", largest->source->name,
                       format_bytes(largest->object_bytes).text);
}
