#include "mark/adaptive/bins.h"

enum {
  LINE_WORDS = 64 / sizeof(uint64_t),
  /* After each bin, so that those that fill at one pace do not meet in one set of the cache. */
  GAP_ENTRIES = 5 * 16,
  /* Entries whose words are on their way; within the gap. */
  WORDS_AHEAD = 32,
};

static size_t table_bytes(const Bins *bins) {
  return roundup(bins->count * sizeof(Bin), CACHE_LINE);
}

size_t bins_bytes(const Bins *bins) {
  return table_bytes(bins) +
         roundup(bins->count * (bins->capacity + GAP_ENTRIES) * sizeof(uint32_t), CACHE_LINE);
}

void bins_place(Bins *bins, void *memory) {
  bins->bins = memory;
  uint32_t *entries = (uint32_t *)((char *)memory + table_bytes(bins));
  for (size_t i = 0; i < bins->count; i++, entries += bins->capacity + GAP_ENTRIES)
    bins->bins[i] = (Bin){entries, entries + bins->capacity};
}

void bins_empty(const Bins *bins, size_t granule) {
  size_t index = granule >> bins->shift, slice_words = ((size_t)1 << bins->shift) / WORD_BITS;
  Bin *bin = &bins->bins[index];
  const uint32_t *end = bin->next, *entry = bin->next = bin->end - bins->capacity;
  uint64_t *words = bins->lane + (granule & ~(size_t)UINT32_MAX) / WORD_BITS;
  if ((size_t)(end - entry) < slice_words / LINE_WORDS) {
    for (; entry < end; entry++) {
      __builtin_prefetch(&words[entry[WORDS_AHEAD] / WORD_BITS], 1);
      bitmap_or(words, *entry);
    }
    return;
  }
  for (size_t word = 0; word < slice_words; word += LINE_WORDS)
    __builtin_prefetch(&bins->lane[index * slice_words + word], 1);
#pragma GCC unroll 4
  for (; entry < end; entry++) bitmap_or(words, *entry);
}

void bins_empty_all(const Bins *bins) {
  for (size_t i = 0; i < bins->count; i++) bins_empty(bins, i << bins->shift);
}
