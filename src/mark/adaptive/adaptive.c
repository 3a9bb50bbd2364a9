/* The default marker. Worker 0 leads: it starts alone, watches its frontier, and changes gear or
 * calls on the others whenever the work done so far has paid for that. */
#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/address_order.h"
#include "mark/adaptive/apart.h"
#include "mark/adaptive/lanes.h"
#include "mark/adaptive/prefetch.h"
#include "mark/adaptive/relay.h"
#include "mark/adaptive/scout.h"
#include "mark/markers/markers.h"

enum {
  /* With its buffer, 1 MiB a thread. */
  FRONTIER_LIMIT = 64000,
  /* The bitmap of 8 MiB of objects. */
  SMALL_HEAP_WORDS = 1 << 13,
  /* A bitmap is 1/128 of the heap. Lanes, bins, legs and trails share this many, which leaves room
   * for notes and deques within a quarter. */
  SCRATCH_BITMAPS = 28,
  /* A full bin then has 64 entries for each line of its slice; with 16 lanes, 4. */
  BIN_BITMAPS = 4,
  /* The lines that they are filling stay in the first cache. */
  MOST_BINS = 256,
};

static size_t used_words(const Heap *heap) {
  WordRange leaves = heap_words(heap, SPACE_LEAVES);
  return heap_words(heap, SPACE_SLOTS).end + leaves.end - leaves.begin;
}

Tuning adaptive_tuning(const Marking *marking) {
  unsigned threads = marking->options.threads, runners = MIN(threads, marking->usable_cpus);
  size_t words = heap_words(marking->heap, SPACE_SLOTS).end;
  size_t all_words = used_words(marking->heap);
  unsigned lanes = MIN(threads, MAX_LANES);
  /* Up to 6 MiB, a lane misses the cache too seldom to pay for bins. */
  size_t bin_bitmaps = all_words > 3 << 18 && lanes == threads ? BIN_BITMAPS : 0;
  /* A slice of 128 KiB stays in the second cache. */
  unsigned bin_shift = 20;
  while (all_words * WORD_BITS >> bin_shift > MOST_BINS) bin_shift++;
  return (Tuning){
      /* Some 5 us: a decision costs about 1% of that. */
      .stint = 2048,
      /* With fewer misses in flight than this, scouts bring more than prefetching does. */
      .narrow = 16,
      /* Half of it still keeps most of a core's misses in flight. */
      .share = 2 * PREFETCH_DISTANCE,
      /* Address order reads whole bitmaps, and a slot saves about what two words cost. */
      .wide = MAX(all_words / 2, 1024),
      /* Five times what copying the marks and merging them again costs. */
      .apart_credit = 3 * all_words,
      /* Comparing frontiers costs about two scans an object, and overlap grows with time. */
      .spell = 128,
      /* Entering and leaving take about four passes over the bitmaps. */
      .run_credit = all_words / 8,
      .run_length = 32,
      /* At most 2 MiB of heap, which stays in cache between passes; but enough for all. */
      .chunk_words = roundup(MIN(words / threads / 8 + 1, 2048), HARVEST_WORDS),
      .piece_slots = 1 << 13,
      /* Some 100 us of misses, or more when the scouts' notes take longer than that to clear. */
      .scout_credit = MAX(words / 256, 512),
      /* A small heap needs more splitters than there are walks. */
      .block_shift = all_words < SMALL_HEAP_WORDS ? 7 : 8,
      .trail_bytes = (SCRATCH_BITMAPS - lanes - bin_bitmaps - MIN(runners, MAX_LEGS)) * all_words *
                     sizeof(uint64_t),
      /* Each chunk of a run is evidence of more to come. */
      .relay_after = 4,
      /* Longer than a hit in the last cache. */
      .slow_hop_ns = 40,
      .step_ns = 10,
      /* Waking a thread costs the waker tens of microseconds: more than a small heap's round. */
      .alone_ns = all_words < SMALL_HEAP_WORDS ? 100000 : 0,
      /* A guess that shared a CPU with another leg would only slow it down. */
      .runners = runners,
      /* A small bitmap's lines would do little but travel between the cores. */
      .shares_prefetching = threads > 1 && words * threads >= 4 * SMALL_HEAP_WORDS,
      /* Each worker needs a lane, and a CPU, since all wait for it. */
      .may_part = threads > 1 && threads <= MIN(runners, MAX_LANES),
      /* Prefetching every mark pays only once they take over 2 MiB. */
      .marks_are_cached = all_words <= 1 << 18,
      .lanes = lanes,
      .bin_shift = bin_shift,
      .bin_capacity = (bin_bitmaps << bin_shift) / lanes / (CHAR_BIT * sizeof(uint32_t)),
  };
}

static void mark_in_address_order(Adaptive *adaptive) {
  frontier_spill(&adaptive->hands[0].frontier, 0);
  address_order_mark(adaptive);
}

static void mark_sharing(Adaptive *adaptive) {
  if (adaptive_share(adaptive)) mark_in_address_order(adaptive);
}

typedef void (*TeamGear)(Adaptive *adaptive);

/* nullptr when the leader does better alone. */
static TeamGear choose_team_gear(const Adaptive *adaptive, size_t width) {
  if (scouts_have_news(adaptive)) return scouts_report;
  if (address_order_suits(adaptive, &adaptive->hands[0], 1)) return mark_in_address_order;
  if (apart_is_due(adaptive, width)) return apart_mark;
  return width >= adaptive->tuning.share && adaptive->tuning.shares_prefetching ? mark_sharing
                                                                                : nullptr;
}

/* The others have left their gray objects in their deques. The leader takes them one by one, so a
 * wide frontier is shared as it lies. */
static void gather_all_work(Adaptive *adaptive) {
  Marking *marking = adaptive->marking;
  for (size_t width; adaptive->tuning.shares_prefetching &&
                     (width = adaptive_total_width(adaptive)) >= adaptive->tuning.share &&
                     !apart_is_due(adaptive, width);)
    mark_sharing(adaptive);
  for (unsigned i = 1; i < marking->options.threads; i++)
    for (Gray gray; (gray = deque_steal(&marking->workers[i].deque));)
      deque_push(&marking->workers[0].deque, gray);
}

static void mark_stint(Adaptive *adaptive) {
  Hand *hand = &adaptive->hands[0];
  Frontier *frontier = &hand->frontier;
  const Tuning *tuning = &adaptive->tuning;
  size_t width = frontier_width(frontier);
  TeamGear team_gear = choose_team_gear(adaptive, width);
  if (team_gear) {
    if (team_gear != scouts_report) scouts_recall(adaptive);
    team_gear(adaptive);
    gather_all_work(adaptive);
    return;
  }
  worker_turn_to(frontier->worker, ACTIVITY_BUSY, prefetch_gear);
  size_t done =
      width < tuning->narrow && width == frontier_size(frontier) ? scouts_follow(adaptive) : 0;
  hand->credit += done ? done : prefetch_alone(frontier, tuning->stint, tuning->marks_are_cached);
}

static void adaptive_mark(Worker *leader) {
  Marking *marking = leader->marking;
  Adaptive *adaptive = marking->state;
  for (unsigned i = 0; i < marking->options.threads; i++) {
    Object **buffer = adaptive->buffers + i * FRONTIER_BUFFER(FRONTIER_LIMIT);
    adaptive->hands[i].frontier = frontier_in(buffer, FRONTIER_LIMIT, &marking->workers[i]);
    adaptive->hands[i].credit = 0;
  }
  adaptive->lanes_are_prepared = false;
  apart_reset(adaptive);
  scouts_reset(adaptive);

  Frontier *frontier = &adaptive->hands[0].frontier;
  worker_shade_roots(leader);
  frontier->deferred_slots = marking->heap->root_count;
  while (frontier_has_work(frontier)) mark_stint(adaptive);
  scouts_finish(adaptive);
}

void *adaptive_map(Adaptive *adaptive, size_t bytes, Error *error) {
  void *memory = pages_map(bytes, adaptive->marking->heap->options.pages, error);
  if (memory) pages_touch(memory, bytes);
  adaptive->marking->state_bytes += bytes;
  return memory;
}

static size_t buffers_bytes(const Marking *marking) {
  return marking->options.threads * FRONTIER_BUFFER(FRONTIER_LIMIT) * sizeof(Object *);
}

bool adaptive_create(Marking *marking, const Tuning *tuning, const Kernels *kernels, Error *error) {
  Adaptive *adaptive = marking->state = allocate_aligned(1, sizeof *adaptive, error);
  if (!adaptive) return false;
  adaptive->marking = marking;
  adaptive->tuning = *tuning;
  adaptive->kernels = kernels;
  for (SpaceKind space = 0; space < SPACES; space++) {
    adaptive->words[space] = heap_words(marking->heap, space);
    adaptive->words[space].end = roundup(adaptive->words[space].end, HARVEST_WORDS);
  }
  adaptive->hands = allocate_aligned(marking->options.threads, sizeof(Hand), error);
  if (adaptive->hands) adaptive->buffers = adaptive_map(adaptive, buffers_bytes(marking), error);
  return adaptive->buffers && lanes_create(adaptive, error) &&
         address_order_create(adaptive, error) && relay_create(adaptive, error) &&
         scouts_create(adaptive, error);
}

static bool create(Marking *marking, Error *error) {
  Tuning tuning = adaptive_tuning(marking);
  return adaptive_create(marking, &tuning, kernels_best(), error);
}

static void destroy(Marking *marking) {
  Adaptive *adaptive = marking->state;
  scouts_destroy(adaptive);
  relay_destroy(adaptive);
  address_order_destroy(adaptive);
  lanes_destroy(adaptive);
  pages_unmap(adaptive->buffers, buffers_bytes(marking));
  free(adaptive->hands);
  free(adaptive);
}

/* A worker needs some 100 us of marking to pay for its waking, its bitmap and its clearing. */
static unsigned most_threads(const Heap *heap) {
  enum { WORDS_PER_WORKER = SMALL_HEAP_WORDS / 4 };
  return (unsigned)MIN(MAX(used_words(heap) / WORDS_PER_WORKER, 2), MAX_THREADS);
}

const Marker adaptive_marker = {
    {"adaptive", "changes gear with its frontier: prefetching, address order and scouts"},
    USES_THREADS,
    adaptive_mark,
    create,
    destroy,
    .leads = true,
    .most_threads = most_threads,
};
