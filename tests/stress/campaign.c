#include "stress/campaign.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "barrier/barriers.h"
#include "mutator/programs.h"
#include "support/test.h"

/* A trial takes well under a second. */
enum { HANG_SECONDS = 120 };

static const char *volatile running;

static uint64_t read_number(const char *program, const char *text) {
  char *end;
  uint64_t number = strtoull(text, &end, 10);
  if (*text >= '0' && *text <= '9' && !*end) return number;
  fprintf(stderr, "usage: %s [CYCLES [FIRST_SEED]]\n", program);
  exit(2);
}

void campaign_read_arguments(Campaign *campaign, int count, char **arguments) {
  if (count > 1) campaign->cycles = read_number(arguments[0], arguments[1]);
  if (count > 2) campaign->first_seed = read_number(arguments[0], arguments[2]);
}

static void say(const char *text) {
  if (write(STDERR_FILENO, text, strlen(text)) < 0) _exit(1);
}

static void name_running_trial(void) {
  if (!running) return;
  say("The trial was ");
  say(running);
  say("\n");
  running = nullptr;
}

static void on_alarm(int) {
  say("A trial hangs.\n");
  name_running_trial();
  _exit(1);
}

int campaign_teardown(void **) {
  alarm(0);
  name_running_trial();
  return 0;
}

typedef struct {
  const char *name;
  uint64_t cycles;
} Tally;

enum { MOST_TALLIES = 128 };

static void tally(Tally *tallies, const void *row, uint64_t cycles) {
  const char *name = ((const Choice *)row)->name;
  while (tallies->name && tallies->name != name) tallies++;
  *tallies = (Tally){name, tallies->cycles + cycles};
}

static void tally_trial(Tally *tallies, const Trial *trial) {
  const MarkOptions *mark = &trial->invocation.mark;
  tally(tallies, trial->mode, trial->cycles);
  tally(tallies, trial->invocation.heap.allocator, trial->cycles);
  tally(tallies, mark->marker, trial->cycles);
  if (mark->marker->uses & USES_TERMINATION) tally(tallies, mark->termination, trial->cycles);
  if (mark->marker->uses & USES_STEAL) tally(tallies, mark->steal, trial->cycles);
  if (!trial->mode->has_mutators) return;
  tally(tallies, trial->invocation.barrier, trial->cycles);
  tally(tallies, trial->invocation.program, trial->cycles);
}

static void print_tallies(const Tally *tallies) {
  const ChoiceTable *tables[] = {&modes,      &markers,  &terminations,    &steal_policies,
                                 &allocators, &barriers, &mutator_programs};
  for (size_t i = 0; i < COUNT_OF(tables); i++) {
    printf("  %s:", tables[i]->kind);
    for (const Choice *const *row = tables[i]->rows; *row; row++) {
      const Tally *found = tallies;
      while (found->name && found->name != (*row)->name) found++;
      printf(" %s %" PRIu64, (*row)->name, found->cycles);
    }
    printf("\n");
  }
}

void campaign_run(const Campaign *campaign) {
  Tally tallies[MOST_TALLIES] = {};
  uint64_t cycles = 0, seed = campaign->first_seed;
  unsigned fewest = MAX_THREADS, most = 0;
  signal(SIGALRM, on_alarm);
  for (; cycles < campaign->cycles; seed++) {
    Trial trial = trial_draw(seed, campaign->limits);
    Error error;
    running = trial_describe(&trial);
    alarm(HANG_SECONDS);
    assert_succeeds(campaign->run(&trial, &error), &error);
    alarm(0);
    running = nullptr;
    cycles += trial.cycles;
    fewest = MIN(fewest, trial.invocation.mark.threads);
    most = MAX(most, trial.invocation.mark.threads);
    tally_trial(tallies, &trial);
    trial_free(&trial);
  }
  printf("%" PRIu64 " cycles passed, in %" PRIu64 " trials, on %u to %u marker threads\n", cycles,
         seed - campaign->first_seed, fewest, most);
  print_tallies(tallies);
}
