#include "bench/run.h"

#include <stdlib.h>
#include <string.h>

#include "bench/invoke.h"
#include "bench/schedule.h"
#include "bench/signals.h"
#include "bench/survey.h"
#include "cli/command.h"
#include "cli/run_arguments.h"
#include "cli/run_terminal.h"
#include "cli/version.h"
#include "mark/adaptive/kernels.h"

static bool describe_build(Settings *facts, Error *error) {
  return settings_add(facts, "version", build_version, "", error) &&
         settings_add(facts, "commit", build_commit, "", error) &&
         settings_add(facts, "compiler", build_compiler, "", error) &&
         settings_add(facts, "compiler_flags", build_compiler_flags, "", error) &&
         settings_add(facts, "adaptive_loops", kernels_best()->name, "", error);
}

static int refuse(const Error *error) {
  terminal_clear();
  return command_refuse(error);
}

static int list_cases(const Plan *plan) {
  size_t invocations = 0;
  terminal_clear();
  for (size_t i = 0; i < plan->cases.count; i++) {
    puts(plan->cases.items[i].key);
    invocations += plan->cases.items[i].invocations * (plan->options.against ? 2 : 1);
  }
  fflush(stdout);
  terminal_observer.notice("cases: %zu; invocations: %zu", plan->cases.count, invocations);
  return EXIT_SUCCESS;
}

static bool print_and_free(char *text) {
  if (!text) return false;
  fputs(text, stdout);
  free(text);
  return true;
}

/* Every build gets its summary.csv, and this build's table is shown. */
static bool summarise(const Run *run, Error *error) {
  char *table = nullptr;
  sigset_t before = signals_hold();
  for (size_t i = 0; i < run->build_count && (i == 0 || table); i++) {
    free(table);
    table = analysis_summarise(folder_path(run->builds[i].results.folder), nullptr, error);
  }
  signals_restore(&before);
  return print_and_free(table);
}

static bool give_verdicts(const Run *run, bool *failed, Error *error) {
  const Plan *plan = run->plan;
  if (!plan->options.against && !*plan->baseline.text) return true;
  putchar('\n');
  return print_and_free(
      plan->options.against
          ? analysis_compare(folder_path(run->builds[0].results.folder),
                             folder_path(run->builds[1].results.folder), &plan->options.compare,
                             failed, error)
          : analysis_compare_baseline(run->path, nullptr, &plan->options.compare, failed, error));
}

static int measure(Run *run, Error *error) {
  bool failed = false;
  terminal_handle_interrupts(run->path);
  bool measured = schedule_run(run, error);
  terminal_clear();
  if (measured && !run->plan->cases.count) {
    terminal_observer.notice("this shard has no case: there are fewer workloads than shards");
    return EXIT_SUCCESS;
  }
  if (!measured || !summarise(run, error) || !give_verdicts(run, &failed, error)) {
    error_append(error,
                 "\ngrayset: finished rows are kept. To continue, repeat the command with --resume "
                 "--out %s",
                 run->path);
    return refuse(error);
  }
  printf("\nResults are in %s\n", run->path);
  failed |= results_have_failure(&run->builds[run->build_count - 1].results);
  return failed ? EXIT_CASE_FAILED : EXIT_SUCCESS;
}

static int carry_out(Plan *plan, const Topology *topology, const char *command, Error *error) {
  if (!plan_survey(plan, topology, &terminal_observer, error)) return refuse(error);
  if (plan->options.dry_run) return list_cases(plan);
  Settings facts = {};
  Run run = {plan, topology, &terminal_observer};
  bool opened = describe_build(&facts, error) && run_open(&run, command, &facts, error);
  int status = opened ? measure(&run, error) : refuse(error);
  run_close(&run);
  settings_free(&facts);
  return status;
}

static int run_main(int argc, char **argv) {
  Error error;
  Section arguments = {};
  Topology *topology = nullptr;
  Plan plan = {};
  signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error, like a full disk */
  char *command = run_arguments_quote(argc, argv, &error);
  bool planned = command && run_arguments_parse(argc, argv, &arguments, &error) &&
                 (topology = topology_load(&error)) &&
                 plan_create(&plan, &arguments, topology, &terminal_observer, &error);
  int status = planned ? carry_out(&plan, topology, command, &error) : refuse(&error);
  plan_free(&plan);
  if (topology) topology_free(topology);
  settings_free(&arguments.settings);
  settings_free(&arguments.workloads);
  free(command);
  return status;
}

const Command run_command = {{"run", "measure marking, print a table and write CSVs"}, run_main};

static int invoke_main(int, char **argv) {
  Error error;
  Settings facts = {};
  bool served = describe_build(&facts, &error) &&
                (invoke_serve(argv + 1, &facts) ||
                 error_set(&error, "`invoke` is what `run --against` calls; it is not for typing"));
  settings_free(&facts);
  return served ? EXIT_SUCCESS : refuse(&error);
}

/* It has no summary, and so is not listed. */
const Command invoke_command = {{"invoke"}, invoke_main};
