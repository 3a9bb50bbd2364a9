/* The timed part of scripts/bench/load. One process makes one measurement.
 *   load_timer read FILE         reads a graph file; prints wall and CPU seconds and peak bytes
 *   load_timer json FILE         the same for yajl alone, with no callbacks
 *   load_timer edges FILE ROWS   writes a random edge list with an object for every four rows */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>
#include <yajl/yajl_parse.h>

#include "base/random.h"
#include "graph/formats/format.h"

static double seconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool parse_json(const char *path, Error *error) {
  static unsigned char chunk[128 << 10];
  FILE *file = fopen(path, "r");
  if (!file) return error_set(error, "cannot open %s", path);
  yajl_handle parser = yajl_alloc(nullptr, nullptr, nullptr);
  yajl_config(parser, yajl_dont_validate_strings, 1);
  bool parsed = true;
  for (size_t bytes; parsed && (bytes = fread(chunk, 1, sizeof chunk, file));)
    parsed = yajl_parse(parser, chunk, bytes) == yajl_status_ok;
  parsed = parsed && yajl_complete_parse(parser) == yajl_status_ok;
  yajl_free(parser);
  fclose(file);
  return parsed || error_set(error, "%s is not plain JSON", path);
}

static bool write_edges(const char *path, uint64_t rows) {
  FILE *file = fopen(path, "w");
  if (!file) return false;
  Random random = {1};
  for (uint64_t row = 0; row < rows; row++) {
    unsigned source = random_below(&random, rows / 4), target = random_below(&random, rows / 4);
    fprintf(file, "%u,%u\n", source, target);
  }
  return fclose(file) == 0;
}

int main(int count, char **arguments) {
  if (count == 4 && strcmp(arguments[1], "edges") == 0)
    return !write_edges(arguments[2], strtoull(arguments[3], nullptr, 10));
  if (count != 3) return 2;
  Error error;
  Graph graph = {};
  double wall = seconds(CLOCK_MONOTONIC), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
  bool succeeded = strcmp(arguments[1], "json") == 0
                       ? parse_json(arguments[2], &error)
                       : format_read(arguments[2], &(ReadOptions){}, &graph, &error);
  wall = seconds(CLOCK_MONOTONIC) - wall;
  cpu = seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu;
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  if (succeeded)
    printf("%f %f %ld\n", wall, cpu, usage.ru_maxrss * 1024);
  else
    fprintf(stderr, "%s\n", error.message);
  graph_free(&graph);
  return !succeeded;
}
