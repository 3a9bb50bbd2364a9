/* The CPUs and memory nodes that this process was given, and where threads go on them.
 * CPUs are named by the operating system's numbers. */
#pragma once

#include "base/choice.h"

typedef struct Topology Topology;

enum { NO_CPU = -1 };

/* What a pinning policy sorts CPUs by. */
typedef enum { BY_NODE, BY_CORE, BY_SIBLING, PIN_KEYS } PinKey;

typedef struct {
  Choice choice;
  bool pins;
  PinKey order[PIN_KEYS]; /* the first key changes most slowly */
} Pinning;

typedef struct {
  Choice choice;
  bool interleaves;
} NumaPolicy;

extern const ChoiceTable pinnings, numa_policies;

/* Call it before pinning any thread: it sees only the CPUs that the process may use now. */
Topology *topology_load(Error *error);
/* An imagined machine in hwloc's notation, such as "pack:2 numa:1 core:4 pu:2". */
Topology *topology_synthetic(const char *description, Error *error);
void topology_free(Topology *topology);

typedef struct {
  unsigned cpus, cores, nodes, packages;
  unsigned usable_cpus; /* `cpus`, or the whole CPUs of a smaller quota; at least 1 */
  double quota;         /* in CPUs; 0 when there is none */
  uint64_t cache_bytes; /* all last-level caches together */
  const char *model;
} TopologyFacts;

const TopologyFacts *topology_facts(const Topology *topology);

/* The CPU for a thread, or NO_CPU when the policy pins none. Threads beyond the CPUs wrap round. */
int topology_place(const Topology *topology, const Pinning *pinning, unsigned thread);

/* Binds the calling thread to its place. */
bool topology_pin(const Topology *topology, int cpu, Error *error);
/* Confines the calling thread, and all that it starts, to the places of `threads` threads. */
bool topology_confine(const Topology *topology, const Pinning *pinning, unsigned threads,
                      Error *error);
/* Sets where the calling thread, and all that it starts, gets new memory from. */
bool topology_place_memory(const Topology *topology, const NumaPolicy *policy, Error *error);

/* Smaller is nearer: the number of CPUs in the smallest core, cache or package that holds both. */
unsigned topology_distance(const Topology *topology, int cpu, int other_cpu);
unsigned topology_node(const Topology *topology, int cpu);
