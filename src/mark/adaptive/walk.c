#include "mark/adaptive/walk.h"

enum {
  /* A walk looks at this many slots of an object. */
  WALK_SLOTS = 8,
  /* A walk is given up when its trail is this many times the usual distance between splitters. */
  WALK_PATIENCE = 64,
  CLAIM_BLOCKS = 64,
};

static bool walk_start(Terrain *terrain, Scout *scout, Walk *walk) {
  const Notes *notes = &terrain->notes;
  for (;;) {
    if (scout->next_block == scout->end_block) {
      if (atomic_load(&terrain->next_block) >= notes->blocks) return false;
      size_t claimed = atomic_fetch_add(&terrain->next_block, CLAIM_BLOCKS);
      scout->next_block = MIN(claimed, notes->blocks);
      scout->end_block = MIN(scout->next_block + CLAIM_BLOCKS, notes->blocks);
      continue;
    }
    size_t block = scout->next_block++, granule = splitter_granule(notes->block_shift, block);
    if (!bitmap_test(terrain->starts, granule) || bitmap_test(notes->heap.marks, granule)) continue;
    walk->next = (Step){object_at(notes->heap, granule), .leads_back = true};
    walk->exits = WHOLE_WALK;
    walk->trail = walk->trail_end = nullptr;
    walk->block = (uint32_t)block;
    walk->stretches_left = howmany(WALK_PATIENCE << notes->block_shift, STRETCH_ENTRIES);
    walk->branches_taken = walk->branches_kept = 0;
    return true;
  }
}

static bool give_up(Walk *walk) {
  walk->exits &= ~WHOLE_WALK;
  return false;
}

/* Returns whether the walk goes on. */
static bool add_exit(Walk *walk, size_t block) {
  Exits before = walk->exits & ~WHOLE_WALK;
  if (before >> EXIT_BITS) return give_up(walk);
  walk->exits = (walk->exits & WHOLE_WALK) | before << EXIT_BITS | (block + 1);
  return true;
}

/* Spares the splitter's own walk the way back, which halves the work on a doubly linked list. */
static void note_arrival(const Notes *notes, const Walk *walk, size_t block, const Object *via) {
  if (!notes->arrivals) return;
  uint64_t *sides = notes->arrivals[block].sides;
  word_store(&sides[word_load(&sides[0]) != 0],
             granule_of(notes->heap, via) << 32 | (walk->block + 1));
}

/* The block, plus one, of the splitter that this neighbour of the walk's own leads to; or 0. */
static size_t arrived_from(const Notes *notes, const Walk *walk, size_t granule) {
  for (size_t side = 0; notes->arrivals && side < 2; side++) {
    uint64_t arrival = word_load(&notes->arrivals[walk->block].sides[side]);
    if (arrival >> 32 == granule) return (uint32_t)arrival;
  }
  return 0;
}

static void extend_trail(Terrain *terrain, Scout *scout, Walk *walk) {
  uint32_t splitter = (uint32_t)splitter_granule(terrain->notes.block_shift, walk->block);
  Stretch *stretch =
      walk->exits & WHOLE_WALK ? trails_extend(&terrain->trails, &scout->spare, splitter) : nullptr;
  if (!stretch) {
    stretch = &scout->waste;
    walk->exits &= ~WHOLE_WALK;
  }
  /* A way aside that is this long may be a list itself. */
  walk->next.aside = false;
  walk->trail = stretch->granules + 1;
  walk->trail_end = stretch->granules + STRETCH_ENTRIES;
}

static bool is_way_on(HeapView heap, Step here, const Object *target) {
  return target && target != here.came_from && !is_leaf(heap, target);
}

/* A step at a splitter, a fork or a dead end. A list leaves each fork by the same slot. Branches
 * are taken oldest first, so those that soon end do not pile up. Returns whether the walk goes on.
 */
static bool choose_way(const Notes *notes, Walk *walk) {
  HeapView heap = notes->heap;
  Step here = walk->next;
  const Slot *slots = here.object->slots;
  size_t count = MIN(here.object->slot_count, WALK_SLOTS);
  bool on_list = here.came_from && here.slot < count && is_way_on(heap, here, slots[here.slot]);
  for (size_t i = 0; i < count; i++) {
    if (!is_way_on(heap, here, slots[i])) continue;
    Step step = {slots[i], here.object, here.leads_back, here.aside || (on_list && i != here.slot),
                 i};
    size_t granule = granule_of(heap, step.object), known;
    /* The first step cannot yet tell what lies aside. */
    if (here.came_from && !step.aside && is_splitter(notes->block_shift, granule)) {
      if (here.leads_back) note_arrival(notes, walk, granule >> notes->block_shift, here.object);
      if (!add_exit(walk, granule >> notes->block_shift)) return false;
    } else if (!here.came_from && (known = arrived_from(notes, walk, granule))) {
      if (!add_exit(walk, known - 1)) return false;
    } else if ((on_list && !step.aside) || !is_marked(heap, step.object)) {
      /* Marked objects are no way on: they are the classes that everything refers to. */
      if (walk->branches_kept - walk->branches_taken == WALK_BRANCHES) return give_up(walk);
      walk->branches[walk->branches_kept++ % WALK_BRANCHES] = step;
    }
  }
  if (walk->branches_kept == walk->branches_taken) return false;
  walk->next = walk->branches[walk->branches_taken++ % WALK_BRANCHES];
  return true;
}

ALWAYS_INLINE uintptr_t unless(bool condition, uintptr_t value) {
  return __builtin_expect_with_probability(condition, true, 0.5) ? 0 : value;
}

/* Adds the object and its leaves to the trail. Returns the only other object that it leads on to,
 * or nullptr. Which slot that is in differs from walk to walk, so no branch asks. */
ALWAYS_INLINE const Object *pass_object(HeapView heap, Walk *walk, size_t slots) {
  const Object *object = walk->next.object, *came_from = walk->next.came_from;
  uint32_t *trail = walk->trail;
  uintptr_t sum = 0, highest = 0;
  bool refers_back = false;
#pragma GCC unroll 3
  for (size_t i = 0; i < slots; i++) {
    const Object *target = object->slots[i];
    if (is_leaf(heap, target)) {
      *trail++ = (uint32_t)granule_of(heap, target);
      continue;
    }
    refers_back |= target == came_from;
    uintptr_t way = unless(target == came_from, (uintptr_t)target);
    sum += way;
    highest = MAX(highest, way);
  }
  *trail = (uint32_t)granule_of(heap, object);
  walk->trail = trail + 1;
  walk->next.leads_back &= refers_back;
  return likely(sum == highest) ? (const Object *)sum : nullptr;
}

/* Reads one object, and returns whether the walk goes on. */
ALWAYS_INLINE bool walk_step(Terrain *terrain, const Notes *notes, Scout *scout, Walk *walk) {
  size_t slots = walk->next.object->slot_count;
  if (unlikely(slots > WALK_SLOTS)) {
    slots = WALK_SLOTS;
    walk->exits &= ~WHOLE_WALK;
  }
  if (unlikely((size_t)(walk->trail_end - walk->trail) <= slots)) {
    if (walk->stretches_left-- == 0) return give_up(walk);
    extend_trail(terrain, scout, walk);
    /* Real marking scans the splitter itself. */
    if (!walk->next.came_from) return choose_way(notes, walk);
  }
  const Object *next =
      slots == 1 ? pass_object(notes->heap, walk, 1) : pass_object(notes->heap, walk, slots);
  if (unlikely(!next || walk->next.aside ||
               is_splitter(notes->block_shift, granule_of(notes->heap, next))))
    return choose_way(notes, walk);
  walk->next.came_from = walk->next.object;
  walk->next.object = next;
  return true;
}

size_t scout_walk(Terrain *terrain, Scout *scout, size_t most) {
  Notes notes = terrain->notes;
  if (scout->next_walk == 0) {
    while (scout->walk_count < WALKS &&
           walk_start(terrain, scout, &scout->walks[scout->walk_count]))
      __builtin_prefetch(scout->walks[scout->walk_count++].next.object);
    scout->next_walk = scout->walk_count;
  }
  size_t steps = MIN(most, scout->next_walk);
  scout->next_walk -= steps;
  for (Walk *last = scout->walks + scout->next_walk, *walk = last + steps; walk-- > last;) {
    if (unlikely(!walk_step(terrain, &notes, scout, walk))) {
      word_store(&notes.exits[walk->block], walk->exits);
      if (!walk_start(terrain, scout, walk)) *walk = scout->walks[--scout->walk_count];
    }
    __builtin_prefetch(walk->next.object);
  }
  return steps;
}
