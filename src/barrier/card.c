/* Card marking, as in CMS: every store dirties the card of its slot, marking or not. Precleaning
 * and the final pause scan again the slots that marked objects have on dirty cards. */
#include "barrier/barriers.h"
#include "mutator/loop.h"

enum { CLEAN, DIRTY };
enum { CARDS_PER_CHUNK = CHUNK_BYTES / CARD_BYTES, GRANULES_PER_CARD = CARD_BYTES / GRANULE_BYTES };

ALWAYS_INLINE void card_store(Mutator *mutator, Object *, Slot *slot, Object *value) {
  slot_store(slot, value);
  /* Release: whoever cleans the card after this store then sees the slot. If another mutator
   * dirties it in between, that rests on all cores seeing stores in one order, as x86 and AArch64
   * do. */
  uint8_t *card = (uint8_t *)(mutator->card_base + ((uintptr_t)slot >> CARD_SHIFT));
  __atomic_store_n(card, DIRTY, __ATOMIC_RELEASE);
}

/* A white object needs nothing: if it is ever scanned, that comes later. */
static void rescan_part(Agent *agent, const Object *object, const Slot *begin, const Slot *end) {
  if (!object || !is_marked(agent->heap, object)) return;
  end = MIN(end, object->slots + object->slot_count);
  for (const Slot *slot = MAX(begin, object->slots); slot < end; slot++)
    agent_shade(agent, slot_load(slot));
}

static void rescan_card(Agent *agent, size_t card) {
  const Heap *heap = agent->collector->heap;
  size_t first = card * GRANULES_PER_CARD;
  const Slot *begin = (Slot *)object_at(agent->heap, first),
             *end = begin + CARD_BYTES / sizeof(Slot);
  const Object *found = agent->last_found;
  if (!found || begin < found->slots || begin >= found->slots + found->slot_count)
    found = agent->last_found = heap_object_before(heap, begin);
  rescan_part(agent, found, begin, end);

  uint64_t starts = heap_starts_word(heap, first / WORD_BITS) >> first % WORD_BITS;
  for (starts &= bit_mask(GRANULES_PER_CARD) - 2; starts; starts &= starts - 1)
    rescan_part(agent, object_at(agent->heap, first + __builtin_ctzll(starts)), begin, end);
}

static void card_rescan(Agent *agent, size_t chunk) {
  enum { AT_ONCE = sizeof(uint64_t) };
  for (size_t first = chunk * CARDS_PER_CHUNK; first < (chunk + 1) * CARDS_PER_CHUNK;
       first += AT_ONCE) {
    if (word_load((uint64_t *)&agent->table[first]) == CLEAN) continue;
    /* Acquire: the card is clean before its slots are read, so a later store dirties it again. */
    for (size_t card = first; card < first + AT_ONCE; card++)
      if (__atomic_load_n(&agent->table[card], __ATOMIC_RELAXED) == DIRTY &&
          __atomic_exchange_n(&agent->table[card], CLEAN, __ATOMIC_ACQUIRE) == DIRTY)
        rescan_card(agent, card);
  }
}

LOOP_INSTANCE static size_t card_run(Mutator *mutator, size_t steps) {
  return mutator_loop(mutator, steps, card_barrier.access);
}

const Barrier card_barrier = {
    {"card", "dirty a card; rescan in precleaning and in the final pause (CMS)",
     (Parameter *const[]){&preclean_rounds, nullptr}},
    {plain_load, card_store, card_store, plain_allocate},
    card_run,
    INVARIANT_STRONG,
    STACKS_AT_START_AND_END,
    .table_bytes_per_chunk = CARDS_PER_CHUNK,
    .rescan = card_rescan,
};
