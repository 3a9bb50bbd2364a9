/* What the gears of `adaptive` share. docs/adaptive.md explains the whole. */
#pragma once

#include "mark/adaptive/frontier.h"
#include "mark/termination/counter.h"

/* When to change gear. All of it follows from the heap's size; tests shrink it. */
typedef struct {
  size_t stint;         /* objects and slots read between decisions */
  size_t narrow;        /* a frontier below this is followed object by object */
  size_t share;         /* from this width on, other workers are called in */
  size_t wide;          /* from this width on, and while rounds yield as much, use address order */
  size_t apart_credit;  /* prefetching that earns a try with a copy of the marks for each worker */
  size_t spell;         /* they compare frontiers after scanning this many times their width */
  size_t run_credit;    /* work that earns a change to address order for the sake of a run */
  size_t run_length;    /* neighbours in a row that make a run */
  size_t chunk_words;   /* of the bitmap, claimed at a time; whole harvest groups */
  size_t piece_slots;   /* an array longer than this is shared in address order; a power of two */
  size_t scout_credit;  /* far hops that earn scouts */
  unsigned block_shift; /* a block of 2^this granules has at most one splitter */
  size_t trail_bytes;   /* room for the objects that scouts pass */
  size_t relay_after;   /* chunks that a run has crossed before idle workers start further on */
  uint64_t slow_hop_ns; /* the leader scouts in the shadow of hops that take this long */
  uint64_t step_ns;     /* what scouting an object and marking it later cost */
  uint64_t alone_ns;    /* it wakes nobody for address order before marking has taken this long */
  unsigned runners;     /* only this many workers, the first, may take a leg of a relay */
  bool shares_prefetching, may_part, marks_are_cached;
  unsigned lanes;
  unsigned bin_shift;  /* a lane has a bin for every 2^this granules */
  size_t bin_capacity; /* or none, if this is 0 or workers share the lanes */
} Tuning;

/* What a worker keeps from one task to the next. */
typedef struct {
  alignas(CACHE_LINE) Frontier frontier;
  uint64_t credit; /* objects and slots read since address order was last used */
  alignas(CACHE_LINE) _Atomic size_t width; /* its frontier's size, for others to see */
} Hand;

typedef struct AddressOrder AddressOrder;
typedef struct Relay Relay;
typedef struct Scouts Scouts;

typedef struct {
  Marking *marking;
  Tuning tuning;
  const Kernels *kernels;
  WordRange words[SPACES]; /* in whole harvest groups */
  Hand *hands;
  Object **buffers;
  AddressOrder *address_order;
  uint64_t *lanes[MAX_LANES];
  Bins bins[MAX_LANES];
  bool lanes_are_prepared;
  uint64_t apart_at, apart_wait; /* in the leader's credit */
  Relay *relay;
  Scouts *scouts;
  /* While workers share the prefetch gear. */
  ActiveCount active;
  alignas(CACHE_LINE) _Atomic bool changing;
  _Atomic bool wants_address_order;
} Adaptive;

/* The tuning for this heap, and a marker state that follows any given one. */
Tuning adaptive_tuning(const Marking *marking);
bool adaptive_create(Marking *marking, const Tuning *tuning, const Kernels *kernels, Error *error);

/* Scratch memory, already faulted in, and counted in the marking's state_bytes. */
void *adaptive_map(Adaptive *adaptive, size_t bytes, Error *error);

/* The length of a bitmap that covers both spaces. */
static inline size_t adaptive_bitmap_words(const Adaptive *adaptive) {
  return adaptive->words[SPACE_LEAVES].end;
}

/* The gray objects in the deques, and in the frontiers of workers that share the prefetch gear. */
size_t adaptive_total_width(const Adaptive *adaptive);

/* The leader calls these. */

/* Runs the task itself, beside whichever others wake in time. */
void adaptive_with_team(Adaptive *adaptive, Task task, void *context);
/* Zeroes `rows` stretches of `count` words, `stride` apart; in parallel when that is a lot. */
void adaptive_clear(Adaptive *adaptive, uint64_t *words, size_t count, size_t rows, size_t stride);
/* Marks in the prefetch gear with the whole team, until nothing is gray or another gear would do
 * better. All that is still gray is in the deques afterwards. Returns whether a worker asked for
 * address order. */
bool adaptive_share(Adaptive *adaptive);
