#include "peer/peer.h"

#include "peer/process.h"

/* Memory beyond the program's own: copies of the objects (a compacting collector touches two), and
 * for each object, rounding, the loader's table and the mark stack. */
struct PeerRuntime {
  double copies, bytes_per_object, fixed_bytes;
};

static const PeerRuntime in_place = {1.3, 32, 64e6}, compacting = {2.2, 40, 400e6};

enum { BOEHM_MAX_MARKERS = 16 };

static const Peer boehm = {
    {"boehm", "the Boehm-Demers-Weiser collector's parallel marker"}, BOEHM_MAX_MARKERS, &in_place};
static const Peer go = {{"go", "Go's marker, with the world stopped"}, MAX_THREADS, &in_place};
static const Peer hotspot_parallel = {
    {"hotspot-parallel", "the mark phase of a full collection in HotSpot's Parallel collector"},
    MAX_THREADS,
    &compacting};
static const Peer hotspot_g1_full = {
    {"hotspot-g1-full", "the mark phase of a full collection in HotSpot's G1"},
    MAX_THREADS,
    &compacting};
static const Peer ocaml = {{"ocaml", "OCaml's prefetching marker, on one thread"}, 1, &in_place};

const ChoiceTable peers = {
    "peer", (const Choice *const[]){&boehm.choice, &go.choice, &hotspot_parallel.choice,
                                    &hotspot_g1_full.choice, &ocaml.choice, nullptr}};

bool peer_prepare(const Peer *peer, Error *error) {
  if (peer->command) return true;
  PeerProcess process;
  return peer_process_start(&process, peer, nullptr, error) && peer_process_finish(&process, error);
}

double peer_memory_needed(const Peer *peer, double objects, double object_bytes) {
  const PeerRuntime *runtime = peer->runtime ? peer->runtime : &compacting;
  return runtime->copies * object_bytes + runtime->bytes_per_object * objects +
         runtime->fixed_bytes;
}
