/* Large zeroed mappings, on huge or small pages. */
#pragma once

#include "base/choice.h"

enum { HUGE_PAGE_BYTES = 2 << 20 };

typedef struct {
  Choice choice;
  int advice;
} PageSize;

extern const PageSize huge_pages, small_pages;
extern const ChoiceTable page_sizes;

/* Aligned to a huge page. Costs no memory until it is touched. */
void *pages_map(size_t bytes, const PageSize *size, Error *error);
void pages_unmap(void *pages, size_t bytes);

/* Takes the first-touch faults now, and leaves the contents as they are. */
void pages_touch(void *start, size_t bytes);

/* How much of the mapping that holds this address the kernel really put on huge pages. */
uint64_t pages_huge_bytes(const void *address);

/* Page faults of this process so far. */
uint64_t pages_fault_count(void);
