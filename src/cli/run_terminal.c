#include "cli/run_terminal.h"

#include <limits.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "bench/child.h"
#include "platform/clock.h"

#define ERASE_LINE "\r\033[K"

static bool bar_shown;

void terminal_clear(void) {
  if (bar_shown) fputs(ERASE_LINE, stderr);
  bar_shown = false;
}

__attribute__((format(printf, 1, 2))) static void notice(const char *format, ...) {
  terminal_clear();
  va_list arguments;
  va_start(arguments, format);
  fputs("grayset: ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
}

static void progress(double fraction, const char *label) {
  enum { BAR = 20, USUAL_COLUMNS = 80, REDRAW_NS = 100000000 };
  static uint64_t started, drawn;
  struct winsize window;
  uint64_t now = clock_now();
  if (fraction == 0) started = now;
  /* A terminal that redraws competes with the invocation that is starting. */
  if ((bar_shown && now - drawn < REDRAW_NS) || ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0)
    return;
  char left[32] = "", line[512];
  if (fraction > 0 && fraction < 1) {
    long seconds = lround((double)(now - started) / 1e9 * (1 - fraction) / fraction);
    snprintf(left, sizeof left, " %ld:%02ld left", seconds / 60, seconds % 60);
  }
  snprintf(line, sizeof line, "[%-*.*s] %3.0f%%%s  %s", BAR, (int)(fraction * BAR),
           "####################", fraction * 100, left, label);
  fprintf(stderr, ERASE_LINE "%.*s", (window.ws_col ? window.ws_col : USUAL_COLUMNS) - 1, line);
  bar_shown = true;
  drawn = now;
}

const Observer terminal_observer = {notice, progress};

static char farewell[PATH_MAX + 256];

/* Dies of the same signal, so that a calling script stops too. */
static void stop(int signal_number) {
  child_stop();
  [[maybe_unused]] ssize_t written = write(STDERR_FILENO, farewell, strlen(farewell));
  raise(signal_number);
}

void terminal_handle_interrupts(const char *folder) {
  static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
  snprintf(farewell, sizeof farewell,
           "%sgrayset: interrupted; finished rows are kept. To continue, repeat the command with "
           "--resume --out %s\n",
           isatty(STDERR_FILENO) ? ERASE_LINE : "", folder);
  struct sigaction action = {.sa_handler = stop, .sa_flags = SA_RESETHAND}, before;
  sigfillset(&action.sa_mask);
  for (size_t i = 0; i < COUNT_OF(interrupts); i++)
    if (sigaction(interrupts[i], nullptr, &before) == 0 && before.sa_handler != SIG_IGN) /* nohup */
      sigaction(interrupts[i], &action, nullptr);
}
