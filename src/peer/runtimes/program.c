#include "program.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

/* MADV_COLLAPSE, from Linux 6.1; C libraries' headers took longer. */
enum { ADVISE_COLLAPSE = 25 };

void program_fail(const char *cause) {
  fprintf(stderr, "%s\n", cause);
  exit(1);
}

static const char *setting_text(const char *name) {
  const char *text = getenv(name);
  if (!text) program_fail("this program is started by `grayset run`");
  return text;
}

uint64_t program_setting(const char *name) { return strtoull(setting_text(name), NULL, 10); }

GraphFile program_graph(void) {
  struct stat status;
  int file = open(setting_text("GRAYSET_GRAPH"), O_RDONLY);
  if (file < 0 || fstat(file, &status) != 0) program_fail("cannot open the graph");
  const uint64_t *header = mmap(NULL, status.st_size, PROT_READ, MAP_SHARED, file, 0);
  if (header == MAP_FAILED || memcmp(header, "GRAYSET1", 8) != 0)
    program_fail("cannot read the graph");
  close(file);
  GraphFile graph = {.objects = header[1], .slots = header[2], .roots = header[3]};
  graph.size = (const uint32_t *)&header[4];
  graph.slot_count = graph.size + graph.objects;
  graph.target = graph.slot_count + graph.objects;
  graph.root = graph.target + graph.slots;
  return graph;
}

size_t program_object_words(const GraphFile *graph, uint64_t object) {
  return MAX(howmany((size_t)graph->size[object], WORD_BYTES),
             (size_t)graph->slot_count[object] + 1);
}

void program_use_huge_pages(void) {
  if (strcmp(setting_text("GRAYSET_PAGES"), "huge") != 0) return;
  FILE *maps = fopen("/proc/self/maps", "r");
  if (!maps) program_fail("cannot read /proc/self/maps");
  char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, maps) > 0;) {
    char *start, *end;
    if (!strstr(line, " rw-p 00000000 00:00 0 ") || strstr(line, "[stack]") ||
        sscanf(line, "%p-%p", (void **)&start, (void **)&end) != 2)
      continue;
    /* The first is for pages yet to be touched, the second for the rest. Both are only advice. */
    madvise(start, end - start, MADV_HUGEPAGE);
    madvise(start, end - start, ADVISE_COLLAPSE);
  }
  free(line);
  fclose(maps);
}
