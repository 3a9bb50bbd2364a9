/* The workers that mark one heap, and what they share. It outlives cycles, but carries nothing from
 * one to the next except memory. */
#pragma once

#include "base/random.h"
#include "heap/heap.h"
#include "mark/deque.h"
#include "mark/options.h"
#include "mark/pool.h"
#include "platform/team.h"

typedef enum { ACTIVITY_IDLE, ACTIVITY_BUSY, ACTIVITY_STEALING, ACTIVITIES } Activity;

typedef struct {
  Activity activity;
  const char *gear; /* or nullptr */
  uint64_t start_ns, end_ns;
} Span;

/* What one worker did in one cycle. */
typedef struct {
  uint64_t scanned_objects, speculated_objects;
  uint64_t steals_won, steals_failed, steals_remote;
  uint64_t activity_ns[ACTIVITIES];
  uint64_t last_busy_ns, returned_ns; /* 0 if it never was, or never ran the marker */
  int cpu;                            /* where it was last seen running */
  const char *gears[6];               /* those it used, in order of first use */
  size_t span_count;
} WorkerStats;

enum { RECENT_TARGETS = 256 };

struct Worker {
  Deque deque;
  alignas(CACHE_LINE) Marking *marking;
  unsigned index;
  int cpu; /* its place, or NO_CPU */
  unsigned node;
  const unsigned *neighbours; /* the other workers, nearest first */
  alignas(CACHE_LINE) Random random;
  WorkerStats stats;
  Span now;
  Span *spans; /* with options.trace */
  /* Objects that it has shaded in this cycle, by a hash of their address. */
  const Object *recent[RECENT_TARGETS];
};

struct Marking {
  Heap *heap;
  MarkOptions options;
  Worker *workers;
  Team *team;
  unsigned usable_cpus;
  bool crowded;
  void *state;             /* the marker's own */
  size_t state_bytes;      /* how much scratch memory that is */
  void *termination_state; /* the protocol's own */
  void *owner;             /* for whoever drives a cycle, and its ScanPolicy */
  unsigned *neighbours;
  uint64_t start_ns;
  Pool pool;
};

/* Worker i takes the place of thread `first_thread` + i, and the places before those count as taken
 * by other threads. Worker 0 is whichever thread calls marking_run; its caller pins it. */
Marking *marking_create(Heap *heap, const Topology *topology, const MarkOptions *options,
                        unsigned first_thread, Error *error);
void marking_destroy(Marking *marking);

typedef struct {
  uint64_t start_ns, mark_ns, cpu_ns, termination_ns;
  uint64_t scanned_objects, speculated_objects, steals;
  uint64_t threads_used; /* workers that took part */
  uint64_t scratch_bytes, page_faults;
} MarkResult;

/* Marks all that the roots reach, in a heap that stands still and has no marks. */
bool marking_run(Marking *marking, MarkResult *result, Error *error);

/* The two ends of marking_run, for a cycle whose middle someone else drives. The workers must be at
 * rest. `marking_end` fails if work was dropped or is left, and leaves cpu_ns and page_faults 0. */
void marking_begin(Marking *marking);
bool marking_end(Marking *marking, MarkResult *result, Error *error);

/* A guest is a worker outside the team, such as a mutator that assists. It takes work from the pool
 * or the team, nobody steals from it, and termination does not wait for it. Its index is for
 * counters. Destroy its deque when done. */
bool guest_create(Worker *guest, Marking *marking, unsigned index, Error *error);
/* Fills the guest's empty deque. False when it found no work. */
bool guest_take_work(Worker *guest);
/* Moves all of the guest's work to the pool. */
void guest_return_work(Worker *guest);

/* Forgets the last cycle. marking_begin does this for the team. */
void worker_begin(Worker *worker);

/* Whether any deque or the pool seems to hold work. */
bool marking_has_work(const Marking *marking);

/* Puts the heap's roots in the worker's deque: shaded, or as ranges when there are many. */
void worker_shade_roots(Worker *worker);

/* Accounts the time from now on to this activity and gear. */
void worker_turn_to(Worker *worker, Activity activity, const char *gear);

/* Whether the worker has shaded this object lately; if not, it must do so now. This keeps popular
 * objects' marks out of the prefetcher, which would fetch them for writing again and again. */
static inline bool worker_seen_lately(Worker *worker, const Object *object) {
  const Object **entry = &worker->recent[(uintptr_t)object / (2 * GRANULE_BYTES) % RECENT_TARGETS];
  bool seen = *entry == object;
  *entry = object;
  return seen;
}
