#include <argp.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/analysis/analysis.h"
#include "cli/command.h"

enum {
  OPTION_THRESHOLD = 256,
  OPTION_STRICT,
  OPTION_BASELINE,
  OPTION_FORMAT,
  OPTION_JSON,
  OPTION_MARKDOWN
};

static const struct argp_option options[] = {
    {"threshold", OPTION_THRESHOLD, "PERCENT", 0, "The smallest change that matters (default 5%)"},
    {"strict", OPTION_STRICT, nullptr, 0, "Exit with 1 for `inconclusive` too"},
    {"baseline", OPTION_BASELINE, "AXIS=VALUE", 0,
     "Judge the cases of one run against those with this value"},
    {"format", OPTION_FORMAT, "FORMAT", 0, "table (the default), markdown or json"},
    {"markdown", OPTION_MARKDOWN, nullptr, 0, "The same as --format markdown"},
    {"json", OPTION_JSON, nullptr, 0, "The same as --format json"},
    {0},
};

/* In the order of CompareFormat. */
static const Choice format_rows[] = {{"table"}, {"markdown"}, {"json"}};
static const ChoiceTable formats = {
    "format", (const Choice *const[]){format_rows, format_rows + 1, format_rows + 2, nullptr}};

typedef struct {
  CompareOptions options;
  const char *folders[2], *baseline;
} Arguments;

static error_t parse_option(int key, char *text, struct argp_state *state) {
  Arguments *arguments = state->input;
  Error error;
  switch (key) {
    case OPTION_THRESHOLD:
      if (!analysis_parse_threshold(text, &arguments->options.threshold, &error))
        argp_error(state, "%s", error.message);
      return 0;
    case OPTION_STRICT:
      arguments->options.strict = true;
      return 0;
    case OPTION_BASELINE:
      if (!*text) argp_error(state, "--baseline: expected AXIS=VALUE, such as marker=serial");
      arguments->baseline = text;
      return 0;
    case OPTION_FORMAT: {
      const Choice *format = choice_find(&formats, text, &error);
      if (format)
        arguments->options.format = (CompareFormat)(format - format_rows);
      else
        argp_error(state, "--format: %s", error.message);
      return 0;
    }
    case OPTION_MARKDOWN:
    case OPTION_JSON:
      arguments->options.format = key == OPTION_JSON ? COMPARE_JSON : COMPARE_MARKDOWN;
      return 0;
    case ARGP_KEY_ARG:
      if (state->arg_num >= COUNT_OF(arguments->folders))
        argp_error(state, "too many folders: for shards, name the folder that holds them");
      else
        arguments->folders[state->arg_num] = text;
      return 0;
    case ARGP_KEY_END:
      if (!arguments->folders[0]) argp_error(state, "name the result folders to compare");
      if (arguments->baseline && arguments->folders[1])
        argp_error(state, "--baseline takes one folder, not two");
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

static int compare_main(int argc, char **argv) {
  static const struct argp parser = {
      options, parse_option, "BASE NEW\nDIR",
      "Gives each case a ratio, an interval and a verdict: faster, slower, same, inconclusive or "
      "missing. Exits with 1 for `slower` and `missing`.\v"
      "BASE and NEW are result folders, or folders of shards. A single DIR is a run with --against "
      "or --baseline, or a folder of its shards."};
  Arguments arguments = {{DEFAULT_THRESHOLD}};
  argp_parse(&parser, argc, argv, 0, nullptr, &arguments);
  const char *const *folders = arguments.folders;
  Error error;
  bool failed;
  char *text = folders[1]
                   ? analysis_compare(folders[0], folders[1], &arguments.options, &failed, &error)
                   : analysis_compare_baseline(folders[0], arguments.baseline, &arguments.options,
                                               &failed, &error);
  if (!text) return command_refuse(&error);
  fputs(text, stdout);
  free(text);
  return failed ? EXIT_CASE_FAILED : EXIT_SUCCESS;
}

const Command compare_command = {{"compare", "a verdict per case for two result folders"},
                                 compare_main};
