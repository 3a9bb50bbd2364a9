#include "platform/team.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "platform/clock.h"
#include "platform/wait.h"

enum {
  /* Some 100 us, about what a sleep and a wake cost: tasks often come in quick succession. */
  SPINS_BEFORE_SLEEP = 1000,
  /* Nothing that a team runs recurses or keeps much on its stack. */
  STACK_BYTES = 1 << 20,
};

typedef struct {
  Team *team;
  unsigned index;
  int cpu;
  pthread_t thread;
  bool pinned;
  Error error;
} Member;

struct Team {
  const Topology *topology;
  Member *members;
  unsigned count;
  bool crowded;
  Task task; /* nullptr tells the members to exit */
  void *context;
  /* Counts openings and closings, so it is odd while a task is open. Every access to these four is
   * sequentially consistent: each side writes one and then reads another, and one must see both. */
  alignas(CACHE_LINE) WaitWord turn;
  alignas(CACHE_LINE) WaitWord inside;
  WaitWord finished;
  WaitWord sleeping;
};

static uint32_t await_task(Team *team, uint32_t last_turn) {
  for (unsigned spins = team->crowded ? SPINS_BEFORE_SLEEP : 0;; spins++) {
    uint32_t turn = atomic_load(&team->turn);
    if (turn % 2 == 1 && turn != last_turn) return turn;
    if (spins < SPINS_BEFORE_SLEEP) {
      wait_spin();
      continue;
    }
    atomic_fetch_add(&team->sleeping, 1);
    wait_while(&team->turn, turn, 0);
    atomic_fetch_sub(&team->sleeping, 1);
    /* Woken too late for one task, it may well be in time for the next. */
    if (!team->crowded) spins = 0;
  }
}

static void *member_main(void *argument) {
  Member *member = argument;
  Team *team = member->team;
  bool exiting = false;
  for (uint32_t turn = 0; !exiting;) {
    turn = await_task(team, turn);
    atomic_fetch_add(&team->inside, 1);
    /* If it is still open now, team_close will see this member inside. */
    if (atomic_load(&team->turn) == turn) {
      exiting = !team->task;
      if (!exiting) team->task(team->context, member->index);
      if (atomic_fetch_add(&team->finished, 1) + 2 == team->count && team->crowded)
        wake_all(&team->finished);
    }
    if (atomic_fetch_sub(&team->inside, 1) == 1 && team->crowded) wake_all(&team->inside);
  }
  return nullptr;
}

static void await_value(const Team *team, WaitWord *word, uint32_t wanted) {
  Backoff backoff = {team->crowded};
  for (uint32_t value; (value = atomic_load(word)) != wanted;) backoff_wait(&backoff, word, value);
}

void team_open(Team *team, Task task, void *context) {
  team->task = task;
  team->context = context;
  atomic_store(&team->finished, 0);
  atomic_fetch_add(&team->turn, 1);
  if (atomic_load(&team->sleeping) > 0) wake_all(&team->turn);
}

void team_close(Team *team) {
  atomic_fetch_add(&team->turn, 1);
  await_value(team, &team->inside, 0);
}

void team_run(Team *team, Task task, void *context) {
  team_open(team, task, context);
  task(context, 0);
  await_value(team, &team->finished, team->count - 1);
  team_close(team);
}

void team_rest(Team *team) { await_value(team, &team->sleeping, team->count - 1); }

uint64_t team_cpu_ns(const Team *team) {
  uint64_t total = 0;
  for (unsigned i = 1; i < team->count; i++) {
    clockid_t clock;
    if (pthread_getcpuclockid(team->members[i].thread, &clock) == 0) total += clock_read(clock);
  }
  return total;
}

static void pin_member(void *context, unsigned index) {
  Team *team = context;
  Member *member = &team->members[index];
  member->pinned = index == 0 || topology_pin(team->topology, member->cpu, &member->error);
}

static bool start_members(Team *team, const int *cpus, unsigned members, Error *error) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  int failure = 0;
  for (; team->count < members && !failure; team->count += !failure) {
    Member *member = &team->members[team->count];
    *member = (Member){.team = team, .index = team->count, .cpu = cpus[team->count]};
    failure = pthread_create(&member->thread, &attributes, member_main, member);
  }
  pthread_attr_destroy(&attributes);
  if (failure) return error_set(error, "cannot start %u threads: %s", members, strerror(failure));

  team_run(team, pin_member, team);
  for (unsigned i = 0; i < members; i++)
    if (!team->members[i].pinned) return error_set(error, "%s", team->members[i].error.message);
  return true;
}

Team *team_create(const Topology *topology, const int *cpus, unsigned members, bool crowded,
                  Error *error) {
  Team *team = allocate_aligned(1, sizeof *team, error);
  if (!team) return nullptr;
  team->topology = topology;
  team->crowded = crowded;
  team->count = 1;
  team->members = allocate(members, sizeof(Member), error);
  if (team->members && start_members(team, cpus, members, error)) return team;
  team_destroy(team);
  return nullptr;
}

void team_destroy(Team *team) {
  if (!team) return;
  team_open(team, nullptr, nullptr);
  for (unsigned i = 1; i < team->count; i++) pthread_join(team->members[i].thread, nullptr);
  free(team->members);
  free(team);
}
