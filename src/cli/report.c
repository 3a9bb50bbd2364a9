#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/allocate.h"
#include "bench/analysis/analysis.h"
#include "bench/analysis/report_data.h"
#include "cli/command.h"
#include "platform/install.h"

/* Debian's Python packages belong to this interpreter, whatever comes first on PATH. */
#define DEFAULT_PYTHON "/usr/bin/python3"

enum { OPTION_BASELINE = 256, OPTION_THRESHOLD, OPTION_ONLY };

static const struct argp_option options[] = {
    {"out", 'o', "DIR", 0,
     "Where the report goes (default: DIR/report for one DIR, else ./report)"},
    {"baseline", OPTION_BASELINE, "AXIS=VALUE", 0,
     "Give ratios and verdicts against the cases with this value"},
    {"threshold", OPTION_THRESHOLD, "PERCENT", 0,
     "The smallest change that a verdict counts (default 5%)"},
    {"only", OPTION_ONLY, "TEXT", 0, "Plot only the cases whose key contains this text"},
    {0},
};

typedef struct {
  ReportRequest request;
  const char *out, *only;
} Arguments;

static error_t parse_option(int key, char *text, struct argp_state *state) {
  Arguments *arguments = state->input;
  Error error;
  switch (key) {
    case 'o':
      if (!*text) argp_error(state, "--out: name a folder");
      arguments->out = text;
      return 0;
    case OPTION_BASELINE:
      arguments->request.baseline = text;
      return 0;
    case OPTION_THRESHOLD:
      if (!analysis_parse_threshold(text, &arguments->request.threshold, &error))
        argp_error(state, "%s", error.message);
      return 0;
    case OPTION_ONLY:
      arguments->only = text;
      return 0;
    case ARGP_KEY_ARGS:
      arguments->request.paths = state->argv + state->next;
      arguments->request.path_count = state->argc - state->next;
      return 0;
    case ARGP_KEY_NO_ARGS:
      argp_error(state, "name one or more result folders");
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

/* Returns only if the script could not be started. */
static void become_drawing_script(const char *out, const char *only, Error *error) {
  const char *python = getenv("GRAYSET_PYTHON");
  if (!python || !*python) python = DEFAULT_PYTHON;
  char *script = data_path("report/draw_report.py", error);
  if (!script) return;
  execlp(python, python, "-B", script, out, only, (char *)nullptr);
  error_set(error,
            "%s: %s: reports need Python with matplotlib and Jinja2, which GRAYSET_PYTHON may name",
            python, strerror(errno));
  free(script);
}

static int report_main(int argc, char **argv) {
  static const struct argp parser = {
      options, parse_option, "DIR...",
      "Writes plots as SVG and PNG, one self-contained page, a Markdown summary and the JSON that "
      "github-action-benchmark reads.\v"
      "A DIR is a result folder or holds some. Shards are taken together as one run, and several "
      "runs make a history."};
  Arguments arguments = {{.threshold = DEFAULT_THRESHOLD}, .only = ""};
  argp_parse(&parser, argc, argv, 0, nullptr, &arguments);
  Error error;
  const ReportRequest *request = &arguments.request;
  char *out = arguments.out ? allocate_text(&error, "%s", arguments.out)
                            : allocate_text(&error, "%s/report",
                                            request->path_count == 1 ? request->paths[0] : ".");
  if (out && report_data_write(request, out, &error))
    become_drawing_script(out, arguments.only, &error);
  free(out);
  return command_refuse(&error);
}

const Command report_command = {{"report", "plots, one HTML page and a Markdown summary"},
                                report_main};
