#include "bench/product.h"

#include <string.h>

#include "bench/options.h"
#include "bench/values.h"

typedef struct {
  const Settings *settings;
  const Topology *topology;
  PeerRows own_peers;
  Case item; /* the one being filled in */
  unsigned cycles;
  CaseList *accepted, refused;
  Error *error;
} Product;

static bool makes_sense(Case *item, const Topology *topology, Error *error) {
  const Mode *mode = case_mode(item);
  const Peer *peer = case_peer(item);
  if (peer)
    return mode == &stw_mode ||
           error_set(error, "the peer %s is timed in stw mode only, not in %s mode",
                     peer->choice.name, mode->choice.name);
  if (item->axis[COLUMN_THREADS].number + case_mutator_threads(item) > MAX_THREADS)
    return error_set(error, "markers and mutators together are limited to %d threads", MAX_THREADS);
  Invocation invocation = case_invocation(item, topology);
  case_swap_parameters(item);
  bool accepted = !mode->accepts || mode->accepts(&invocation, error);
  case_swap_parameters(item);
  return accepted;
}

static bool expand_parameters(Product *product, unsigned index) {
  Case *item = &product->item;
  if (index == item->given_count) {
    item->cycles = product->cycles ? product->cycles : case_mode(item)->default_cycles;
    bool accepted = makes_sense(item, product->topology, product->error);
    return case_list_add(accepted ? product->accepted : &product->refused, item, product->error);
  }
  Values values;
  if (!values_of_parameter(item->given[index].parameter, product->settings, &values,
                           product->error))
    return false;
  for (size_t i = 0; i < values.count; i++) {
    item->given[index].value = values.items[i].number;
    if (!expand_parameters(product, index + 1)) return false;
  }
  return true;
}

static bool is_given(const Case *item, const Parameter *parameter) {
  for (unsigned i = 0; i < item->given_count; i++)
    if (item->given[i].parameter == parameter) return true;
  return false;
}

/* Finds the parameters that were set and belong to one of the case's rows. */
static bool gather_parameters(Product *product) {
  Case *item = &product->item;
  item->given_count = 0;
  for (const AxisValue *value = item->axis; value < item->axis + LEADING_COLUMNS; value++) {
    if (!value->applies || !value->row || !value->row->parameters) continue;
    for (Parameter *const *parameter = value->row->parameters; *parameter; parameter++) {
      if (!settings_find(product->settings, (*parameter)->name) || is_given(item, *parameter))
        continue;
      if (item->given_count == MAX_CASE_PARAMETERS)
        return error_set(product->error, "a case can set %d parameters at most",
                         MAX_CASE_PARAMETERS);
      item->given[item->given_count++].parameter = *parameter;
    }
  }
  return true;
}

static bool axis_values(const Product *product, const Axis *axis, Values *values) {
  unsigned usable = MIN(topology_facts(product->topology)->usable_cpus, MAX_THREADS);
  unsigned mutators = case_mutator_threads(&product->item);
  return values_of_axis(axis, product->settings, &product->own_peers,
                        usable > mutators ? usable - mutators : 1, values, product->error);
}

static bool expand_axes(Product *product, const Axis *axis) {
  if (axis == axes + axis_count) return gather_parameters(product) && expand_parameters(product, 0);
  AxisValue *value = &product->item.axis[axis->column];
  if (axis->applies && !axis->applies(&product->item)) {
    *value = (AxisValue){axis_row(axis, 0), axis->usual};
    return expand_axes(product, axis + 1);
  }
  Values values;
  if (!axis_values(product, axis, &values)) return false;
  for (size_t i = 0; i < values.count; i++) {
    *value = (AxisValue){values.items[i].row, (unsigned)values.items[i].number, true};
    if (!expand_axes(product, axis + 1)) return false;
  }
  return true;
}

/* A mistake is reported even on an axis that applies to no case. */
static bool check_values(const Product *product) {
  Values values;
  for (const Axis *axis = axes; axis < axes + axis_count; axis++)
    if (!axis_values(product, axis, &values)) return false;
  for (size_t i = 0; axes_parameter(i); i++)
    if (!values_of_parameter(axes_parameter(i), product->settings, &values, product->error))
      return false;
  return true;
}

static bool has_value(const Case *item, const Case *refused, size_t index) {
  if (index < LEADING_COLUMNS) {
    const AxisValue *own = &item->axis[index], *wanted = &refused->axis[index];
    return !wanted->applies ||
           (own->applies && own->row == wanted->row && own->number == wanted->number);
  }
  const ParameterValue *wanted = &refused->given[index - LEADING_COLUMNS];
  for (unsigned i = 0; i < item->given_count; i++)
    if (item->given[i].parameter == wanted->parameter) return item->given[i].value == wanted->value;
  return false;
}

static bool values_survive(const Case *refused, const CaseList *accepted) {
  for (size_t index = 0; index < LEADING_COLUMNS + refused->given_count; index++) {
    size_t i = 0;
    while (i < accepted->count && !has_value(&accepted->items[i], refused, index)) i++;
    if (i == accepted->count) return false;
  }
  return true;
}

static bool explain_refusals(Product *product, const Observer *observer) {
  const CaseList *refused = &product->refused;
  for (size_t i = 0; i < refused->count; i++)
    if (!values_survive(&refused->items[i], product->accepted))
      return makes_sense(&refused->items[i], product->topology, product->error);
  Error previous = {}, reason;
  for (size_t i = 0; i < refused->count; i++) {
    makes_sense(&refused->items[i], product->topology, &reason);
    if (strcmp(reason.message, previous.message) != 0)
      observer->notice("left out: %s", reason.message);
    previous = reason;
  }
  return true;
}

bool product_expand(const Settings *settings, const Topology *topology, OwnPeers *own_peers,
                    const Observer *observer, CaseList *cases, Error *error) {
  enum { MAX_REPEATS = 1000000 };
  Product product = {.settings = settings,
                     .topology = topology,
                     .item = {.invocations = DEFAULT_INVOCATIONS, .timeout_ns = DEFAULT_TIMEOUT_NS},
                     .accepted = cases,
                     .error = error};
  bool expanded =
      settings_count(settings, "invocations", MAX_REPEATS, &product.item.invocations, error) &&
      settings_count(settings, "cycles", MAX_REPEATS, &product.cycles, error) &&
      settings_duration(settings, "timeout", &product.item.timeout_ns, error) &&
      own_peers_define(own_peers, settings, &product.own_peers, error) && check_values(&product) &&
      expand_axes(&product, axes) && explain_refusals(&product, observer);
  case_list_free(&product.refused);
  return expanded;
}
