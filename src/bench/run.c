#include "bench/run.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/allocate.h"
#include "bench/invoke.h"

static bool choose_path(Run *run, Error *error) {
  const char *out = run->plan->options.out;
  run->path = out ? allocate_text(error, "%s", out) : folder_make_dated(error);
  return run->path;
}

static bool open_build(Run *run, Build build, const char *command, const Settings *facts,
                       Error *error) {
  char *path = build.name ? allocate_text(error, "%s/%s", run->path, build.name)
                          : allocate_text(error, "%s", run->path);
  if (!path) return false;
  Build *added = &run->builds[run->build_count++];
  *added = build;
  bool opened =
      results_open(&added->results, path, run->plan, run->topology, command, facts, error);
  free(path);
  return opened;
}

static bool open_both_builds(Run *run, const char *command, const Settings *own_facts,
                             const Settings *base_facts, Error *error) {
  const RunOptions *given = &run->plan->options;
  run->own_program = realpath("/proc/self/exe", nullptr);
  if (!run->own_program)
    return error_set(error, "cannot find the running program: %s", strerror(errno));
  if (!choose_path(run, error)) return false;
  char *base = allocate_text(error, "%s/base", run->path);
  bool made = base && folder_make(run->path, given->resume && access(base, F_OK) == 0, error);
  free(base);
  return made && open_build(run, (Build){"base", given->against}, command, base_facts, error) &&
         open_build(run, (Build){"new", run->own_program}, command, own_facts, error);
}

bool run_open(Run *run, const char *command, const Settings *own_facts, Error *error) {
  const char *against = run->plan->options.against;
  if (!against)
    return choose_path(run, error) && open_build(run, (Build){}, command, own_facts, error);
  Settings base_facts = {};
  bool opened =
      (invoke_describe(against, &base_facts, error) || error_context(error, "--against")) &&
      open_both_builds(run, command, own_facts, &base_facts, error);
  settings_free(&base_facts);
  return opened;
}

void run_close(Run *run) {
  for (size_t i = 0; i < run->build_count; i++) results_close(&run->builds[i].results);
  free(run->path);
  free(run->own_program);
}
