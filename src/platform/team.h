/* Pinned threads that help with one task at a time.
 *
 * Member 0, the leader, is whichever thread opens tasks; the others are the team's own and sleep
 * between tasks. While a task is open each of them joins it at most once. What the leader wrote
 * before opening is visible to them, and what they wrote is visible to it after closing. */
#pragma once

#include "platform/topology.h"

typedef struct Team Team;
typedef void (*Task)(void *context, unsigned member);

/* Member i runs on cpus[i]; pinning the leader is the caller's business. */
Team *team_create(const Topology *topology, const int *cpus, unsigned members, bool crowded,
                  Error *error);
void team_destroy(Team *team);

/* Invites the others to run the task, and returns at once. */
void team_open(Team *team, Task task, void *context);
/* Withdraws the invitation and waits for those who took it, so a slow waker delays nobody. */
void team_close(Team *team);
/* Runs the task on every member, the leader too. */
void team_run(Team *team, Task task, void *context);

/* Waits until the others are asleep, as a collector's threads are between collections. */
void team_rest(Team *team);
/* CPU time used so far by the team's own threads. */
uint64_t team_cpu_ns(const Team *team);
