#include "graph/formats/addresses.h"

#include <inttypes.h>
#include <stdlib.h>

#include "graph/formats/reader.h"

static int compare_numbers(const void *left, const void *right) {
  uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
  return (a > b) - (a < b);
}

static bool find_blocks(Addresses *index, const uint64_t *addresses, size_t count,
                        AddressList *blocks, Error *error) {
  for (size_t i = 0; i < count; i++) {
    uint64_t key = addresses_granule(index, addresses[i]) / ADDRESS_BLOCK_BITS;
    uint32_t block = number_map_add(&index->blocks, key, error);
    if (block == GRAPH_NULL) return false;
    if (block == blocks->count && !address_list_add(blocks, key, error)) return false;
  }
  return true;
}

static AddressWord *block_words(const Addresses *index, uint64_t key) {
  return &index->words[(size_t)number_map_find(&index->blocks, key) * ADDRESS_BLOCK_WORDS];
}

static bool mark_and_count(Addresses *index, const uint64_t *addresses, size_t count,
                           AddressList *blocks, Error *error) {
  index->words = reader_allocate(blocks->count * ADDRESS_BLOCK_WORDS, sizeof *index->words, error);
  if (!index->words) return false;
  for (size_t i = 0; i < count; i++) {
    uint64_t granule = addresses_granule(index, addresses[i]);
    AddressWord *words = block_words(index, granule / ADDRESS_BLOCK_BITS);
    words[granule / 64 % ADDRESS_BLOCK_WORDS].starts |= UINT64_C(1) << granule % 64;
  }
  qsort(blocks->items, blocks->count, sizeof *blocks->items, compare_numbers);
  for (size_t block = 0; block < blocks->count; block++) {
    AddressWord *words = block_words(index, blocks->items[block]);
    for (unsigned i = 0; i < ADDRESS_BLOCK_WORDS; i++) {
      words[i].objects_before = index->objects;
      index->objects += __builtin_popcountll(words[i].starts);
    }
  }
  return true;
}

bool addresses_index(Addresses *index, const uint64_t *addresses, size_t count, Error *error) {
  *index = (Addresses){};
  if (count == 0) return true;
  uint64_t any = 0;
  index->lowest = UINT64_MAX;
  for (size_t i = 0; i < count; i++) {
    any |= addresses[i];
    index->lowest = MIN(index->lowest, addresses[i]);
  }
  index->shift = __builtin_ctzll(any);
  AddressList blocks = {};
  bool indexed = reader_check_objects(count, error) &&
                 find_blocks(index, addresses, count, &blocks, error) &&
                 mark_and_count(index, addresses, count, &blocks, error);
  free(blocks.items);
  return indexed;
}

void addresses_free(Addresses *index) {
  number_map_free(&index->blocks);
  free(index->words);
}

bool address_list_grow(AddressList *list, Error *error) {
  return reader_grow(&list->items, &list->capacity, list->count + 1, sizeof *list->items, error);
}

bool addresses_finish(const Addresses *index, const AddressList *roots, Graph *graph,
                      Error *error) {
  if (index->dangling)
    reader_notice(graph, "references to objects that are not in the file became null: %" PRIu64,
                  index->dangling);
  if (!reader_check_objects(roots->count, error)) return false;
  graph->root = reader_allocate(roots->count, sizeof *graph->root, error);
  if (!graph->root) return false;
  for (size_t i = 0; i < roots->count; i++) {
    uint32_t root = addresses_find(index, roots->items[i]);
    if (root != GRAPH_NULL) graph->root[graph->roots++] = root;
  }
  return reader_drop_repeated_roots(graph, error);
}
