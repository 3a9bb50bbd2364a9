/* Turns a dump's addresses into object indices, in address order, without sorting the objects.
 * A bitmap marks where objects start, and an object's index is the number of bits before its own.
 * Only the blocks of the bitmap that hold an object exist, so addresses may lie anywhere; a dense
 * heap costs a fiftieth of its size, which keeps most look-ups in the cache. */
#pragma once

#include "graph/formats/number_map.h"

enum { ADDRESS_BLOCK_WORDS = 8, ADDRESS_BLOCK_BITS = 64 * ADDRESS_BLOCK_WORDS };

typedef struct __attribute__((packed, aligned(4))) {
  uint64_t starts;
  uint32_t objects_before;
} AddressWord;

typedef struct {
  uint64_t lowest; /* blocks count from here, so that a dense heap's need no hashing */
  unsigned shift;  /* every address is a multiple of 1 << shift */
  NumberMap blocks;
  AddressWord *words;
  uint32_t objects; /* distinct addresses */
  uint64_t dangling;
} Addresses;

/* The addresses are not zero, and may repeat. Free the index whether or not this succeeds. */
bool addresses_index(Addresses *index, const uint64_t *addresses, size_t count, Error *error);
void addresses_free(Addresses *index);

static inline uint64_t addresses_granule(const Addresses *index, uint64_t address) {
  return (address - index->lowest) >> index->shift;
}

/* The index of the object at this address, or GRAPH_NULL. */
static inline uint32_t addresses_find(const Addresses *index, uint64_t address) {
  uint64_t granule = addresses_granule(index, address);
  uint32_t block = number_map_find(&index->blocks, granule / ADDRESS_BLOCK_BITS);
  if (block == GRAPH_NULL || granule << index->shift != address - index->lowest) return GRAPH_NULL;
  AddressWord word =
      index->words[(size_t)block * ADDRESS_BLOCK_WORDS + granule / 64 % ADDRESS_BLOCK_WORDS];
  uint64_t bit = UINT64_C(1) << granule % 64;
  if (!(word.starts & bit)) return GRAPH_NULL;
  return word.objects_before + __builtin_popcountll(word.starts & (bit - 1));
}

/* What a slot holding this address refers to. Counts references to objects that are not there. */
static inline uint32_t addresses_resolve(Addresses *index, uint64_t address) {
  if (!address) return GRAPH_NULL;
  uint32_t object = addresses_find(index, address);
  index->dangling += object == GRAPH_NULL;
  return object;
}

typedef struct {
  uint64_t *items;
  size_t count, capacity;
} AddressList;

bool address_list_grow(AddressList *list, Error *error);

static inline bool address_list_add(AddressList *list, uint64_t address, Error *error) {
  if (unlikely(list->count == list->capacity) && !address_list_grow(list, error)) return false;
  list->items[list->count++] = address;
  return true;
}

/* The last step of reading a dump: makes the listed objects the roots, less those that are not
 * there, and tells the user of dangling references. */
bool addresses_finish(const Addresses *index, const AddressList *roots, Graph *graph, Error *error);
