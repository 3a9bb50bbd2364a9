/* The choices that decide how a Heap lies in memory. */
#pragma once

#include "platform/pages.h"

typedef struct Allocator Allocator; /* starts with a Choice */

extern const ChoiceTable allocators;

typedef struct {
  const Allocator *allocator;
  const PageSize *pages;
} HeapOptions;
