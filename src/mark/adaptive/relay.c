#include "mark/adaptive/relay.h"

#include <stdlib.h>

#include "base/allocate.h"
#include "mark/adaptive/chunk_scan.h"
#include "mark/adaptive/run.h"

static const char gear[] = "relay";

/* A leg ends after this many chunks in a row that do not begin with a run. One may be chance. */
enum { LEG_PATIENCE = 3 };

typedef struct {
  alignas(CACHE_LINE) Stream stream;
  size_t first_chunk, next_chunk, end_chunk;
  size_t origin;  /* the granule that it took to be live */
  Worker *runner; /* nullptr if it never started */
  bool adopted;
} Leg;

struct Relay {
  Leg legs[MAX_LEGS];
  uint64_t *bitmaps; /* the marks as they were, then what each leg but the first has found */
  _Atomic size_t next_claim;
  alignas(CACHE_LINE) _Atomic bool stop;
};

/* The chunk's first granule that is in the bitmap and not in the marks, or SIZE_MAX. */
static size_t first_unmarked(Harvest chunk, const uint64_t *bitmap) {
  for (size_t word = chunk.word; word < chunk.end; word++) {
    uint64_t bits = bitmap[word] & ~chunk.heap.marks[word];
    if (bits) return word * WORD_BITS + (size_t)__builtin_ctzll(bits);
  }
  return SIZE_MAX;
}

/* The object's farthest target that is ahead of it and before `end`; or else the object. */
static const Object *reach_of(const Object *object, const Object *end) {
  const Object *farthest = object;
  for (size_t i = 0; i < MIN(object->slot_count, RANGE_MIN_SLOTS); i++)
    if (object->slots[i] > farthest && object->slots[i] < end) farthest = object->slots[i];
  return farthest;
}

/* From the middle of a row, a guess never comes to the columns before it. So it starts where one
 * object no longer leads to the next, if the leg before is likely to reach as far as that. */
static size_t start_of_row(Harvest chunk, const uint64_t *starts, size_t first) {
  const Object *object = object_at(chunk.heap, first);
  const Object *limit = reach_of(object, object_at(chunk.heap, chunk.end * WORD_BITS));
  for (;;) {
    size_t granule = granule_of(chunk.heap, object) + object->granules;
    const Object *next = object_at(chunk.heap, granule);
    if (next >= limit || !bitmap_test(starts, granule) || is_marked(chunk.heap, next)) return first;
    if (reach_of(object, next + 1) != next) return granule;
    object = next;
  }
}

static bool make_guess(const Adaptive *adaptive, Leg *leg) {
  Harvest chunk = chunk_of(adaptive, SPACE_SLOTS, leg->first_chunk);
  size_t first = first_unmarked(chunk, leg->stream.starts);
  if (first == SIZE_MAX) return false;
  leg->origin = start_of_row(chunk, leg->stream.starts, first);
  for (SpaceKind space = 0; space < SPACES; space++) {
    WordRange words = adaptive->words[space];
    memset(leg->stream.found + words.begin, 0, (words.end - words.begin) * sizeof(uint64_t));
  }
  bitmap_set(leg->stream.found, leg->origin);
  return true;
}

/* Returns whether the leg can go on. It ends at a large array, which it leaves gray. */
static bool stream_chunk(const Adaptive *adaptive, Stream *stream, Harvest chunk) {
  stream->word = chunk.word;
  stream->end = chunk.end;
  const Object *large = adaptive->kernels->stream(stream);
  if (!large) return true;
  chunk.heap.marks[stream->word] &= ~bit_mask(granule_of(chunk.heap, large));
  stream->objects--;
  return false;
}

/* Part of the run may lag behind, or lie in other lanes. Without it the first leg would pass by
 * objects that the guesses start from. */
static void catch_up(const Adaptive *adaptive, Leg *leg) {
  size_t behind = MIN(leg->first_chunk, 2 * adaptive->tuning.relay_after);
  for (size_t index = leg->first_chunk - behind; index <= leg->first_chunk; index++) {
    Harvest chunk = chunk_of(adaptive, SPACE_SLOTS, index);
    for (unsigned lane = 0; lane < chunk.lane_count; lane++)
      adaptive->kernels->merge(&chunk, leg->stream.found, chunk.lanes[lane]);
    if (index < leg->first_chunk) stream_chunk(adaptive, &leg->stream, chunk);
  }
}

static void run_leg(Adaptive *adaptive, Leg *leg, Worker *worker) {
  Relay *relay = adaptive->relay;
  bool is_guess = leg != relay->legs;
  if (leg->first_chunk == leg->end_chunk || (is_guess && !make_guess(adaptive, leg))) return;
  leg->runner = worker;
  if (!is_guess) catch_up(adaptive, leg);
  for (unsigned doubts = 0; leg->next_chunk < leg->end_chunk && !atomic_load(&relay->stop);) {
    Harvest chunk = chunk_of(adaptive, SPACE_SLOTS, leg->next_chunk);
    size_t gray = first_unmarked(chunk, leg->stream.found);
    if (gray == SIZE_MAX) return;
    doubts = starts_run(adaptive, object_at(chunk.heap, gray)) ? 0 : doubts + 1;
    if (doubts == LEG_PATIENCE) return;
    if (is_guess) chunk_copy(&chunk, relay->bitmaps, chunk.heap.marks);
    leg->next_chunk++;
    if (!stream_chunk(adaptive, &leg->stream, chunk)) return;
  }
}

static void leg_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  Relay *relay = adaptive->relay;
  if (member >= adaptive->tuning.runners) return;
  size_t index = member == 0 ? 0 : atomic_fetch_add(&relay->next_claim, 1) + 1;
  if (index >= relay_legs(adaptive)) return;
  Worker *worker = &adaptive->marking->workers[member];
  worker_turn_to(worker, ACTIVITY_BUSY, gear);
  run_leg(adaptive, &relay->legs[index], worker);
  if (index == 0) atomic_store(&relay->stop, true);
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

static bool origin_was_found(const Adaptive *adaptive, const Leg *leg) {
  for (const Leg *before = adaptive->relay->legs; before < leg; before++)
    if (before->adopted && bitmap_test(before->stream.found, leg->origin)) return true;
  return false;
}

static void settle_chunk(const Adaptive *adaptive, Harvest chunk) {
  const Relay *relay = adaptive->relay;
  size_t index = chunk.word / adaptive->tuning.chunk_words;
  for (const Leg *leg = relay->legs + 1; leg < relay->legs + relay_legs(adaptive); leg++) {
    if (leg->adopted)
      adaptive->kernels->merge(&chunk, relay->legs[0].stream.found, leg->stream.found);
    else if (chunk_has_slots(adaptive, &chunk) && leg->first_chunk <= index &&
             index < leg->next_chunk)
      chunk_copy(&chunk, chunk.heap.marks, relay->bitmaps);
  }
}

static void settle_task(void *context, unsigned member) {
  Adaptive *adaptive = context;
  Worker *worker = &adaptive->marking->workers[member];
  worker_turn_to(worker, ACTIVITY_BUSY, gear);
  for (Harvest chunk; chunk_claim(adaptive, &adaptive->relay->next_claim, &chunk);)
    settle_chunk(adaptive, chunk);
  worker_turn_to(worker, ACTIVITY_IDLE, nullptr);
}

static void lay_out_legs(Adaptive *adaptive, size_t chunk, uint64_t *lane) {
  const Heap *heap = adaptive->marking->heap;
  size_t legs = relay_legs(adaptive), ahead = chunks_in(adaptive, SPACE_SLOTS) - chunk;
  for (size_t i = 0; i < legs; i++) {
    size_t first = chunk + howmany(ahead * i, legs);
    uint64_t *found =
        i == 0 ? lane : adaptive->relay->bitmaps + i * adaptive_bitmap_words(adaptive);
    adaptive->relay->legs[i] = (Leg){{heap_view(heap), heap->starts, found},
                                     first,
                                     first,
                                     chunk + howmany(ahead * (i + 1), legs)};
  }
}

uint64_t relay_run(Adaptive *adaptive, size_t chunk, uint64_t *lane) {
  Relay *relay = adaptive->relay;
  lay_out_legs(adaptive, chunk, lane);
  atomic_store(&relay->stop, false);
  atomic_store(&relay->next_claim, 0);
  adaptive_with_team(adaptive, leg_task, adaptive);

  uint64_t slots = 0;
  for (Leg *leg = relay->legs; leg < relay->legs + relay_legs(adaptive); leg++) {
    if (!leg->runner) continue;
    leg->adopted = leg == relay->legs || origin_was_found(adaptive, leg);
    WorkerStats *stats = &leg->runner->stats;
    *(leg->adopted ? &stats->scanned_objects : &stats->speculated_objects) += leg->stream.objects;
    slots += leg->adopted ? leg->stream.slots : 0;
  }
  atomic_store(&relay->next_claim, 0);
  adaptive_with_team(adaptive, settle_task, adaptive);
  return slots;
}

static size_t bitmaps_bytes(const Adaptive *adaptive) {
  return relay_legs(adaptive) * adaptive_bitmap_words(adaptive) * sizeof(uint64_t);
}

bool relay_create(Adaptive *adaptive, Error *error) {
  if (relay_legs(adaptive) < 2) return true;
  Relay *relay = adaptive->relay = allocate_aligned(1, sizeof *relay, error);
  return relay && (relay->bitmaps = adaptive_map(adaptive, bitmaps_bytes(adaptive), error));
}

void relay_destroy(Adaptive *adaptive) {
  if (adaptive->relay) pages_unmap(adaptive->relay->bitmaps, bitmaps_bytes(adaptive));
  free(adaptive->relay);
}
