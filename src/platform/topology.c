#include "platform/topology.h"

#include <errno.h>
#include <hwloc.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "platform/limits.h"

typedef struct {
  int number;
  /* Its node, its core's rank within that node, and its own rank within that core. */
  unsigned key[PIN_KEYS];
} Cpu;

struct Topology {
  hwloc_topology_t hwloc;
  TopologyFacts facts;
  Cpu *cpus;
};

static const Pinning cores = {{"cores", "a node's cores, then the next node's, SMT siblings last"},
                              true,
                              {BY_SIBLING, BY_NODE, BY_CORE}};
static const Pinning compact = {
    {"compact", "SMT siblings first"}, true, {BY_NODE, BY_CORE, BY_SIBLING}};
static const Pinning spread = {
    {"spread", "nodes in turn, SMT siblings last"}, true, {BY_SIBLING, BY_CORE, BY_NODE}};
static const Pinning unpinned = {{"none", "the kernel places threads"}, false};
const ChoiceTable pinnings = {
    "pinning policy", (const Choice *const[]){&cores.choice, &compact.choice, &spread.choice,
                                              &unpinned.choice, nullptr}};

static const NumaPolicy interleave = {{"interleave", "pages go to all allowed nodes in turn"},
                                      true};
static const NumaPolicy local = {
    {"local", "pages go to the node of the thread that builds the heap"}, false};
const ChoiceTable numa_policies = {
    "NUMA policy", (const Choice *const[]){&interleave.choice, &local.choice, nullptr}};

static hwloc_obj_t find_cpu(const Topology *topology, int cpu) {
  return hwloc_get_pu_obj_by_os_index(topology->hwloc, (unsigned)cpu);
}

static unsigned node_of(hwloc_obj_t cpu) { return (unsigned)hwloc_bitmap_first(cpu->nodeset); }

static unsigned count_of(const Topology *topology, hwloc_obj_type_t type) {
  return (unsigned)MAX(1, hwloc_get_nbobjs_by_type(topology->hwloc, type));
}

static hwloc_obj_t last_level_cache(hwloc_obj_t cpu) {
  hwloc_obj_t cache = nullptr;
  for (hwloc_obj_t above = cpu; above; above = above->parent)
    if (hwloc_obj_type_is_dcache(above->type)) cache = above;
  return cache;
}

/* hwloc lists CPUs in tree order, so the CPUs of a core, a cache or a node are neighbours. */
static void describe_cpus(Topology *topology) {
  hwloc_obj_t previous_core = nullptr, previous_cache = nullptr;
  for (unsigned i = 0; i < topology->facts.cpus; i++) {
    hwloc_obj_t cpu = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PU, i);
    hwloc_obj_t core = hwloc_get_ancestor_obj_by_type(topology->hwloc, HWLOC_OBJ_CORE, cpu);
    hwloc_obj_t cache = last_level_cache(cpu);
    Cpu *entry = &topology->cpus[i];
    *entry = (Cpu){(int)cpu->os_index, {[BY_NODE] = node_of(cpu)}};
    if (i > 0 && entry[-1].key[BY_NODE] == entry->key[BY_NODE]) {
      bool sibling = core && core == previous_core;
      entry->key[BY_CORE] = entry[-1].key[BY_CORE] + !sibling;
      entry->key[BY_SIBLING] = sibling ? entry[-1].key[BY_SIBLING] + 1 : 0;
    }
    topology->facts.cores += entry->key[BY_SIBLING] == 0;
    if (cache && cache != previous_cache) topology->facts.cache_bytes += cache->attr->cache.size;
    previous_core = core;
    previous_cache = cache;
  }
}

static bool describe(Topology *topology, double quota, Error *error) {
  unsigned cpus = count_of(topology, HWLOC_OBJ_PU);
  hwloc_obj_t package = hwloc_get_obj_by_type(topology->hwloc, HWLOC_OBJ_PACKAGE, 0);
  const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : nullptr;
  topology->facts = (TopologyFacts){
      .cpus = cpus,
      .nodes = count_of(topology, HWLOC_OBJ_NUMANODE),
      .packages = count_of(topology, HWLOC_OBJ_PACKAGE),
      .usable_cpus = quota > 0 ? MIN(cpus, MAX(1, (unsigned)quota)) : cpus,
      .quota = quota,
      .model = model ? model : "unknown",
  };
  topology->cpus = allocate(cpus, sizeof(Cpu), error);
  if (!topology->cpus) return false;
  describe_cpus(topology);
  return true;
}

static bool hwloc_failed(const char *action, Error *error) {
  return error_set(error, "cannot %s: %s", action, strerror(errno));
}

static Topology *topology_create(const char *synthetic, Error *error) {
  Topology *topology = allocate(1, sizeof *topology, error);
  if (!topology) return nullptr;
  /* Without these two flags hwloc ignores the mask that taskset or Slurm gave us. */
  unsigned long flags =
      HWLOC_TOPOLOGY_FLAG_IS_THISSYSTEM | HWLOC_TOPOLOGY_FLAG_RESTRICT_TO_CPUBINDING;
  if (hwloc_topology_init(&topology->hwloc) != 0 ||
      (synthetic ? hwloc_topology_set_synthetic(topology->hwloc, synthetic)
                 : hwloc_topology_set_flags(topology->hwloc, flags)) != 0 ||
      hwloc_topology_load(topology->hwloc) != 0)
    hwloc_failed("read the CPU topology", error);
  else if (describe(topology, synthetic ? 0 : limits_cpu_quota(), error))
    return topology;
  topology_free(topology);
  return nullptr;
}

Topology *topology_load(Error *error) { return topology_create(nullptr, error); }

Topology *topology_synthetic(const char *description, Error *error) {
  return topology_create(description, error);
}

void topology_free(Topology *topology) {
  if (!topology) return;
  if (topology->hwloc) hwloc_topology_destroy(topology->hwloc);
  free(topology->cpus);
  free(topology);
}

const TopologyFacts *topology_facts(const Topology *topology) { return &topology->facts; }

static int compare_cpus(const void *left, const void *right, void *pinning) {
  const Cpu *a = left, *b = right;
  for (unsigned i = 0; i < PIN_KEYS; i++) {
    PinKey key = ((const Pinning *)pinning)->order[i];
    if (a->key[key] != b->key[key]) return a->key[key] < b->key[key] ? -1 : 1;
  }
  return a->number - b->number;
}

int topology_place(const Topology *topology, const Pinning *pinning, unsigned thread) {
  if (!pinning->pins) return NO_CPU;
  Cpu sorted[topology->facts.cpus];
  memcpy(sorted, topology->cpus, sizeof sorted);
  qsort_r(sorted, topology->facts.cpus, sizeof(Cpu), compare_cpus, (void *)pinning);
  return sorted[thread % topology->facts.cpus].number;
}

static hwloc_const_cpuset_t cpuset_of(const Topology *topology, int cpu) {
  return cpu == NO_CPU ? hwloc_topology_get_topology_cpuset(topology->hwloc)
                       : find_cpu(topology, cpu)->cpuset;
}

static bool bind_thread(const Topology *topology, hwloc_const_cpuset_t cpus, Error *error) {
  return hwloc_set_cpubind(topology->hwloc, cpus, HWLOC_CPUBIND_THREAD) == 0 ||
         hwloc_failed("pin a thread", error);
}

bool topology_pin(const Topology *topology, int cpu, Error *error) {
  return bind_thread(topology, cpuset_of(topology, cpu), error);
}

bool topology_confine(const Topology *topology, const Pinning *pinning, unsigned threads,
                      Error *error) {
  hwloc_cpuset_t cpus = hwloc_bitmap_alloc();
  if (!cpus) return hwloc_failed("pin a thread", error);
  for (unsigned thread = 0; thread < threads; thread++)
    hwloc_bitmap_or(cpus, cpus, cpuset_of(topology, topology_place(topology, pinning, thread)));
  bool bound = bind_thread(topology, cpus, error);
  hwloc_bitmap_free(cpus);
  return bound;
}

bool topology_place_memory(const Topology *topology, const NumaPolicy *policy, Error *error) {
  /* With one node there is nothing to choose, and containers often forbid the call. */
  if (topology->facts.nodes == 1) return true;
  return hwloc_set_membind(topology->hwloc, hwloc_topology_get_topology_nodeset(topology->hwloc),
                           policy->interleaves ? HWLOC_MEMBIND_INTERLEAVE : HWLOC_MEMBIND_DEFAULT,
                           HWLOC_MEMBIND_THREAD | HWLOC_MEMBIND_BYNODESET) == 0 ||
         error_set(error, "cannot apply --numa %s: %s", policy->choice.name, strerror(errno));
}

unsigned topology_distance(const Topology *topology, int cpu, int other_cpu) {
  if (cpu == NO_CPU || other_cpu == NO_CPU) return topology->facts.cpus;
  hwloc_obj_t common = hwloc_get_common_ancestor_obj(topology->hwloc, find_cpu(topology, cpu),
                                                     find_cpu(topology, other_cpu));
  return (unsigned)hwloc_bitmap_weight(common->cpuset);
}

unsigned topology_node(const Topology *topology, int cpu) {
  hwloc_obj_t found = cpu == NO_CPU ? nullptr : find_cpu(topology, cpu);
  return found ? node_of(found) : 0;
}
