/* Small definitions that every folder uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <sys/param.h> /* MIN, MAX, howmany, roundup */

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For hot loops that are written once and specialised by their constant arguments. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)

enum {
  /* Two 64-byte lines: x86 fetches them in pairs, and some Arm cores have lines this long. */
  CACHE_LINE = 128,
  /* Markers and mutators together. */
  MAX_THREADS = 1024,
};
