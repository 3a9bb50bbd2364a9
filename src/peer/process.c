#include "peer/process.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/allocate.h"
#include "platform/install.h"

/* The end of standard error that goes into a message. */
enum { COMPLAINT_BYTES = 700 };

static void set_number(const char *name, uint64_t number) {
  char text[24];
  snprintf(text, sizeof text, "%" PRIu64, number);
  setenv(name, text, true);
}

/* Gives this process the job's settings, and the CPUs, nodes and pages that our markers get. */
static bool take_job(const PeerJob *job, Error *error) {
  const Invocation *invocation = job->invocation;
  setenv("GRAYSET_GRAPH", job->graph_path, true);
  setenv("GRAYSET_PAGES", invocation->heap.pages->choice.name, true);
  set_number("GRAYSET_THREADS", job->threads);
  set_number("GRAYSET_CYCLES", job->cycles);
  set_number("GRAYSET_GARBAGE", job->has_garbage);
  set_number("GRAYSET_OBJECTS", invocation->graph->objects);
  set_number("GRAYSET_BYTES", job->object_bytes);
  if (invocation->heap.pages == &small_pages && prctl(PR_SET_THP_DISABLE, 1L, 0L, 0L, 0L) != 0)
    return error_set(error, "cannot turn huge pages off: %s", strerror(errno));
  return topology_confine(invocation->topology, invocation->mark.pinning, job->threads, error) &&
         topology_place_memory(invocation->topology, invocation->numa, error);
}

/* Returns only on failure. */
static void become_peer(const Peer *peer, const PeerJob *job, Error *error) {
  unsetenv("GRAYSET_GRAPH");
  if (job && !take_job(job, error)) return;
  const char *boehm = program_path("grayset-boehm", error);
  setenv("GRAYSET_BOEHM", boehm ? boehm : "", true);
  char *launcher = data_path("peers/grayset-peer", error);
  if (!launcher) return;
  if (peer->command) {
    const char *old_path = getenv("PATH");
    const char *path =
        allocate_text(error, "%s:%s", dirname(launcher), old_path ? old_path : "/usr/bin:/bin");
    if (!path) return;
    setenv("PATH", path, true);
    /* Unlike some shells, bash replaces itself with a lone command, which so dies with us too. */
    execlp("bash", "bash", "-c", "--", peer->command, peer->choice.name, nullptr);
  } else {
    execlp("bash", "bash", launcher, peer->choice.name, nullptr);
  }
  error_set(error, "cannot run bash: %s", strerror(errno));
}

[[noreturn]] static void run_child(const Peer *peer, const PeerJob *job, pid_t parent, int output,
                                   int complaints) {
  Error error = {"cannot set up the peer's process"};
  signal(SIGPIPE, SIG_DFL);
  if (prctl(PR_SET_PDEATHSIG, (long)SIGKILL) == 0 && getppid() == parent &&
      dup2(output, STDOUT_FILENO) >= 0 && dup2(complaints, STDERR_FILENO) >= 0 &&
      dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0)
    become_peer(peer, job, &error);
  dprintf(complaints, "%s\n", error.message);
  _exit(EXIT_FAILURE);
}

bool peer_process_start(PeerProcess *process, const Peer *peer, const PeerJob *job, Error *error) {
  int ends[2] = {-1, -1};
  pid_t parent = getpid();
  *process = (PeerProcess){.id = -1, .complaints = memfd_create("complaints", MFD_CLOEXEC)};
  if (process->complaints >= 0 && pipe2(ends, O_CLOEXEC) == 0)
    process->output = fdopen(ends[0], "r");
  if (process->output) process->id = fork();
  if (process->id == 0) run_child(peer, job, parent, ends[1], process->complaints);
  if (process->id < 0) {
    error_set(error, "cannot start a process: %s", strerror(errno));
    process->output ? fclose(process->output) : close(ends[0]);
    close(process->complaints);
  }
  close(ends[1]);
  return process->id > 0;
}

/* The end of the file, as one line. */
static void read_complaint(int file, char text[static COMPLAINT_BYTES + 1]) {
  off_t bytes = lseek(file, 0, SEEK_END);
  ssize_t length = pread(file, text, COMPLAINT_BYTES, MAX(bytes - COMPLAINT_BYTES, 0));
  while (length > 0 && isspace((unsigned char)text[length - 1])) length--;
  text[MAX(length, 0)] = '\0';
  for (ssize_t i = 0; i < length; i++)
    if (iscntrl((unsigned char)text[i])) text[i] = ' ';
}

bool peer_process_finish(PeerProcess *process, Error *error) {
  int status = 0;
  pid_t waited = TEMP_FAILURE_RETRY(waitpid(process->id, &status, 0));
  char complaint[COMPLAINT_BYTES + 1];
  read_complaint(process->complaints, complaint);
  fclose(process->output);
  close(process->complaints);
  if (waited < 0) return error_set(error, "cannot learn how it ended");
  if (status == 0) return true;
  if (WIFSIGNALED(status))
    return error_set(error, "ended by signal %d (%s)%s%s", WTERMSIG(status),
                     strsignal(WTERMSIG(status)), *complaint ? ": " : "", complaint);
  if (*complaint) return error_set(error, "%s (exit status %d)", complaint, WEXITSTATUS(status));
  return error_set(error, "exit status %d", WEXITSTATUS(status));
}

void peer_process_abandon(PeerProcess *process) {
  Error expected;
  kill(process->id, SIGKILL);
  peer_process_finish(process, &expected);
}
