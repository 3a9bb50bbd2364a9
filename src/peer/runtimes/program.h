/* What the peers' programs that are written in C share. They stand apart from grayset's own code,
 * because they are linked with another runtime and its allocator. Failure ends the program. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define NULL_TARGET UINT32_MAX

enum {
  WORD_BYTES = 8,
  /* Timed collections of the empty heap, after one that is discarded. */
  EMPTY_CYCLES = 5,
  /* From this much data after the slots, it pays to tell a collector not to scan it. */
  LONG_PADDING_WORDS = 16,
};

typedef struct {
  uint64_t objects, slots, roots;
  const uint32_t *size, *slot_count, *target, *root;
} GraphFile;

_Noreturn void program_fail(const char *cause);

/* A number from the environment, such as GRAYSET_CYCLES. */
uint64_t program_setting(const char *name);

/* Maps GRAYSET_GRAPH, which grayset wrote and so is sound. */
GraphFile program_graph(void);

/* An object's size in words, with its header. */
size_t program_object_words(const GraphFile *graph, uint64_t object);

/* Unless small pages were asked for, moves all anonymous memory to huge ones. */
void program_use_huge_pages(void);
