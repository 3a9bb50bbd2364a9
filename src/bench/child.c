#include "bench/child.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/allocate.h"
#include "base/units.h"
#include "bench/signals.h"
#include "platform/clock.h"

enum { OWN_SIGNAL_WAIT_MS = 200 };

static volatile sig_atomic_t running; /* the child's process and group, or 0 */

/* Returns the child's wait status. Its orphans come to this process, so waiting for the whole group
 * means that a peer's memory is free again before the next invocation starts. */
static int end_group(void) {
  int child_status = 0, status;
  pid_t group = running, ended;
  if (!group) return 0;
  kill(-group, SIGKILL);
  while ((ended = waitpid(-group, &status, 0)) > 0 || errno == EINTR)
    if (ended == group) child_status = status;
  running = 0;
  return child_status;
}

void child_stop(void) { end_group(); }

static void kill_own_group(int) {
  kill(-getpid(), SIGKILL);
  _exit(EXIT_FAILURE);
}

bool child_serve(ChildWork *work, void *context) {
  Error error = {};
  OutcomeSender sender;
  /* The parent's death arrives as SIGHUP, and must take a peer's processes along. */
  signal(SIGHUP, kill_own_group);
  if (fcntl(CHILD_CHANNEL, F_SETFD, FD_CLOEXEC) != 0 || !outcome_sender_open(&sender, &error))
    return false;
  Status status = work(context, &sender.recorder, &error);
  return outcome_send(&sender, status, status == STATUS_OK ? "" : error.message, CHILD_CHANNEL);
}

static bool become_child(pid_t parent, int channel) {
  static const int handled[] = {SIGHUP, SIGINT, SIGTERM};
  for (size_t i = 0; i < COUNT_OF(handled); i++) signal(handled[i], SIG_DFL);
  sigset_t none;
  sigemptyset(&none);
  signals_restore(&none);
  /* Whatever the child prints is not a result. */
  return setpgid(0, 0) == 0 && prctl(PR_SET_PDEATHSIG, SIGHUP) == 0 && getppid() == parent &&
         dup2(channel, CHILD_CHANNEL) >= 0 && fcntl(CHILD_CHANNEL, F_SETFD, 0) == 0 &&
         dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 &&
         dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0;
}

typedef struct {
  char *bytes;
  size_t length, capacity;
  bool timed_out;
} Answer;

/* The pipe ends when the child does. */
static bool read_answer(int channel, uint64_t timeout_ns, Answer *answer, Error *error) {
  enum { CHUNK = 1 << 16 };
  for (uint64_t deadline = clock_now() + timeout_ns;;) {
    if (!array_reserve(&answer->bytes, &answer->capacity, answer->length + CHUNK + 1, 1, error))
      return false;
    answer->bytes[answer->length] = '\0';
    uint64_t now = clock_now(), left_ms = now < deadline ? howmany(deadline - now, 1000000) : 0;
    int ready = poll(&(struct pollfd){channel, POLLIN}, 1, (int)MIN(left_ms, INT_MAX));
    answer->timed_out = ready == 0 && left_ms == 0;
    if (answer->timed_out) return true;
    if (ready == 0) continue;
    ssize_t count = ready < 0 ? -1 : read(channel, answer->bytes + answer->length, CHUNK);
    if (count == 0) return true;
    if (count > 0) answer->length += (size_t)count;
    if (count < 0 && errno != EINTR)
      return error_set(error, "cannot read from an invocation: %s", strerror(errno));
  }
}

static bool judge(Answer *answer, int status, uint64_t timeout_ns, Outcome *outcome, Error *error) {
  bool complete;
  if (!outcome_parse(answer->bytes, answer->length, outcome, &complete, error)) return false;
  if (complete && status == 0) return true;
  outcome_fail(outcome, answer->timed_out ? STATUS_TIMEOUT : STATUS_CRASHED);
  if (answer->timed_out)
    error_set(&outcome->detail, "still running after %s; see --timeout",
              format_duration((double)timeout_ns).text);
  else if (WIFSIGNALED(status))
    error_set(&outcome->detail, "killed by signal %d (%s)%s", WTERMSIG(status),
              strsignal(WTERMSIG(status)),
              WTERMSIG(status) == SIGKILL ? ", as happens when memory runs out" : "");
  else
    error_set(&outcome->detail, "exited with status %d", WEXITSTATUS(status));
  return true;
}

typedef struct {
  ChildWork *work;
  void *context;
  const char *program;
  char *const *arguments;
} Task;

static Status report_execute_failure(void *cause, Recorder *, Error *error) {
  error_set(error, "%s", (const char *)cause);
  return STATUS_CRASHED;
}

static bool perform(const Task *task) {
  if (!task->program) return child_serve(task->work, task->context);
  execvp(task->program, task->arguments);
  return child_serve(report_execute_failure, strerror(errno));
}

static bool run_task(const Task *task, uint64_t timeout_ns, Outcome *outcome, Error *error) {
  *outcome = (Outcome){};
  int channel[2];
  if (pipe2(channel, O_CLOEXEC) != 0)
    return error_set(error, "cannot make a pipe: %s", strerror(errno));
  signal(SIGCHLD, SIG_DFL); /* if it came ignored, no child could be waited for */
  prctl(PR_SET_CHILD_SUBREAPER, 1);

  HostTime start = host_time();
  sigset_t before = signals_hold(); /* until a handler would find the child in `running` */
  pid_t parent = getpid(), child = fork();
  if (child == 0)
    _exit(become_child(parent, channel[1]) && perform(task) ? EXIT_SUCCESS : EXIT_FAILURE);
  bool ran = child > 0 || error_set(error, "cannot start a process: %s", strerror(errno));
  if (ran) {
    setpgid(child, child);
    running = child;
  }
  signals_restore(&before);
  close(channel[1]);

  Answer answer = {};
  ran = ran && read_answer(channel[0], timeout_ns, &answer, error);
  int status = end_group();
  outcome->host = host_time_between(start, host_time());
  close(channel[0]);
  /* A scheduler that ends a job signals its processes one by one. If this one is next, the child's
   * death must not be recorded as a crash. */
  if (!answer.timed_out && WIFSIGNALED(status) &&
      (WTERMSIG(status) == SIGTERM || WTERMSIG(status) == SIGKILL))
    poll(nullptr, 0, OWN_SIGNAL_WAIT_MS);
  ran = ran && judge(&answer, status, timeout_ns, outcome, error);
  free(answer.bytes);
  return ran;
}

bool child_fork(ChildWork *work, void *context, uint64_t timeout_ns, Outcome *outcome,
                Error *error) {
  return run_task(&(Task){work, context}, timeout_ns, outcome, error);
}

bool child_execute(const char *program, char *const *arguments, uint64_t timeout_ns,
                   Outcome *outcome, Error *error) {
  return run_task(&(Task){.program = program, .arguments = arguments}, timeout_ns, outcome, error);
}
