#include "platform/pages.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "base/units.h"

enum { SMALLEST_PAGE_BYTES = 4096 };

const PageSize huge_pages = {{"huge", "transparent huge pages"}, MADV_HUGEPAGE};
const PageSize small_pages = {{"small", "the kernel's base pages"}, MADV_NOHUGEPAGE};
const ChoiceTable page_sizes = {
    "page size", (const Choice *const[]){&huge_pages.choice, &small_pages.choice, nullptr}};

static size_t whole_pages(size_t bytes) { return roundup(MAX(bytes, 1), HUGE_PAGE_BYTES); }

void *pages_map(size_t bytes, const PageSize *size, Error *error) {
  bytes = whole_pages(bytes);
  char *mapped = mmap(nullptr, bytes + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapped == MAP_FAILED) {
    error_set(error, "cannot map %s of memory: %s", format_bytes((double)bytes).text,
              strerror(errno));
    return nullptr;
  }
  size_t before = -(uintptr_t)mapped % HUGE_PAGE_BYTES;
  if (before) munmap(mapped, before);
  munmap(mapped + before + bytes, HUGE_PAGE_BYTES - before);
  /* Only advice: pages_huge_bytes tells what came of it. */
  madvise(mapped + before, bytes, size->advice);
  return mapped + before;
}

void pages_unmap(void *pages, size_t bytes) {
  if (pages) munmap(pages, whole_pages(bytes));
}

void pages_touch(void *start, size_t bytes) {
  /* One atomic write: a read first would map the shared zero page and fault twice. */
  for (size_t offset = 0; offset < bytes; offset += SMALLEST_PAGE_BYTES)
    __atomic_fetch_or((volatile char *)start + offset, 0, __ATOMIC_RELAXED);
  if (bytes) __atomic_fetch_or((volatile char *)start + bytes - 1, 0, __ATOMIC_RELAXED);
}

uint64_t pages_huge_bytes(const void *address) {
  FILE *file = fopen("/proc/self/smaps", "re");
  if (!file) return 0;
  char line[512];
  uint64_t kilobytes = 0;
  for (bool inside = false; fgets(line, sizeof line, file);) {
    uintptr_t start, end;
    // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): the kernel's numbers fit
    if (sscanf(line, "%" SCNxPTR "-%" SCNxPTR, &start, &end) == 2)
      inside = start <= (uintptr_t)address && (uintptr_t)address < end;
    else if (inside && sscanf(line, "AnonHugePages: %" SCNu64, &kilobytes) == 1)
      break;
    // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
  }
  fclose(file);
  return 1024 * kilobytes;
}

uint64_t pages_fault_count(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return (uint64_t)(usage.ru_minflt + usage.ru_majflt);
}
