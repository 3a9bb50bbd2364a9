/* Prints the CPU time and peak memory of generating one workload, and the time of its reference
 * trace. First-touch page faults are in the system time. */
#include <stdio.h>
#include <sys/resource.h>

#include "graph/reference.h"
#include "graph/workload.h"

static double seconds(struct timeval time) {
  return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

static bool measure(const char *workload, Error *error) {
  struct rusage generated, traced;
  Graph graph;
  Reference reference;
  if (!workload_load(workload, &(WorkloadOptions){}, &graph, error)) return false;
  getrusage(RUSAGE_SELF, &generated);
  bool computed = reference_compute(&graph, &reference, error);
  getrusage(RUSAGE_SELF, &traced);
  if (computed)
    printf("%-48s generate %.2f s user, %.2f s system, peak %3.0f MB; reference %.2f s user\n",
           workload, seconds(generated.ru_utime), seconds(generated.ru_stime),
           (double)generated.ru_maxrss * 1024e-6,
           seconds(traced.ru_utime) - seconds(generated.ru_utime));
  reference_free(&reference);
  graph_free(&graph);
  return computed;
}

int main(int argc, char **argv) {
  Error error = {"usage: generate_bench WORKLOAD"};
  if (argc == 2 && measure(argv[1], &error)) return 0;
  fprintf(stderr, "%s\n", error.message);
  return 2;
}
