/* A case is one graph with one value on every axis. */
#pragma once

#include "base/units.h"
#include "bench/columns.h"
#include "graph/workload.h"
#include "peer/peer.h"

/* Where a graph comes from. Its layouts and copies are cases of the same source. */
typedef struct {
  char *name;   /* as typed, with sweeps resolved: the start of a case's key */
  char *series; /* the `workload` column */
  char *text;   /* for workload_load: the shape, or the path from the working folder */
  char *roots;  /* --root, or nullptr */
  bool is_file, names_layout;
  uint64_t seed;
  size_t order; /* in which the sources were named */

  /* Of a file that has been read: */
  int descriptor; /* an anonymous .graph file, or -1 */
  char root_names[sizeof((GraphOrigin *)0)->root_names];
} Source;

/* An axis that does not apply to a case still holds its default. */
typedef struct {
  const Choice *row; /* nullptr on an axis of numbers */
  unsigned number;
  bool applies;
} AxisValue;

typedef struct {
  Parameter *parameter;
  double value;
} ParameterValue;

enum { MAX_CASE_PARAMETERS = 16 };

typedef struct {
  Source *source;
  AxisValue axis[LEADING_COLUMNS];           /* indexed by the axis's column */
  ParameterValue given[MAX_CASE_PARAMETERS]; /* the parameters that the user set */
  unsigned given_count;
  unsigned invocations, cycles;
  uint64_t timeout_ns;

  char *key, *parameters; /* columns, from case_name */
  size_t order;           /* in which the cases were named */
  uint64_t objects;       /* of a file: 0 until it has been read */
  double graph_bytes, object_bytes;
} Case;

typedef struct {
  Case *items;
  size_t count, capacity;
} CaseList;

/* More than a machine could measure in a week. */
enum { MAX_CASES = 100000 };

bool case_list_add(CaseList *list, const Case *item, Error *error);
void case_list_free(CaseList *list);

/* Exactly one of these two is nullptr. */
const Marker *case_marker(const Case *item);
const Peer *case_peer(const Case *item);

const Mode *case_mode(const Case *item);

/* Threads that mark, once a peer's limit is applied, and threads that run the program. */
unsigned case_marker_threads(const Case *item);
unsigned case_mutator_threads(const Case *item);

/* Sets `key` and `parameters`. */
bool case_name(Case *item, Error *error);

/* The text of a leading column, which may be kept in `scratch`. */
const char *case_column(const Case *item, LeadingColumn column, Quantity *scratch);

bool case_shares_graph(const Case *item, const Case *other);

/* Everything but the graph, its reference, the seed and tracing. */
Invocation case_invocation(const Case *item, const Topology *topology);

/* Exchanges the given values with those in the Parameters; a second call undoes the first. */
void case_swap_parameters(Case *item);
