/* The C heap, with failure as an Error. Release all of these with free(). */
#pragma once

#include "base/common.h"
#include "base/error.h"

/* A zeroed array. */
void *allocate(size_t count, size_t item_bytes, Error *error);

/* A zeroed array of structs whose members are aligned to CACHE_LINE. */
void *allocate_aligned(size_t count, size_t item_bytes, Error *error);

/* Makes room for `needed` items, at least doubling. `array_address` is the address of the array's
 * pointer. New items are not zeroed; on failure the array is as it was. */
bool array_reserve(void *array_address, size_t *capacity, size_t needed, size_t item_bytes,
                   Error *error);

__attribute__((format(printf, 2, 3))) char *allocate_text(Error *error, const char *format, ...);
