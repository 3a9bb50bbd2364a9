#include "cli/run_arguments.h"

#include <argp.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/axes.h"
#include "bench/options.h"
#include "bench/text.h"

/* An option's key is its index plus this, which is past the letters of short options. */
enum { FIRST_KEY = 256 };
enum { GROUP_AXES = 1, GROUP_PARAMETERS, GROUP_CASES, GROUP_RUN };

typedef struct {
  struct argp_option *options; /* each owns its `doc` */
  size_t count, capacity;
  Section *arguments;
  Error *error;
} Parser;

/* Takes over `help`, which is nullptr if it could not be made. A heading has no name. */
static bool add_option(Parser *parser, int group, const char *name, const char *argument,
                       char *help) {
  if (!help || !array_reserve(&parser->options, &parser->capacity, parser->count + 2,
                              sizeof *parser->options, parser->error)) {
    free(help);
    return false;
  }
  int key = name ? FIRST_KEY + (int)parser->count : 0;
  parser->options[parser->count++] = (struct argp_option){name, key, argument, 0, help, group};
  parser->options[parser->count] = (struct argp_option){};
  return true;
}

static bool add_heading(Parser *parser, int group, const char *heading) {
  return add_option(parser, group, nullptr, nullptr, allocate_text(parser->error, "%s", heading));
}

static char *axis_help(const Axis *axis, Error *error) {
  Text help;
  if (!text_open(&help, error)) return nullptr;
  fputs(axis->summary, help.stream);
  for (size_t i = 0; axis_row(axis, i); i++)
    fprintf(help.stream, i ? ", %s" : ": %s (default)", axis_row(axis, i)->name);
  if (!axis->tables[0] && axis->column != COLUMN_THREADS)
    fprintf(help.stream, " (default %u)", axis->usual);
  return text_close(&help, error);
}

static bool has_option(const Parser *parser, const char *name) {
  for (size_t i = 0; i < parser->count; i++)
    if (parser->options[i].name && strcmp(parser->options[i].name, name) == 0) return true;
  return false;
}

static bool add_options(Parser *parser) {
  Error *error = parser->error;
  bool added = add_heading(parser, GROUP_AXES, "Axes; the cases are their lists' cross product:");
  for (const Axis *axis = axes; added && axis < axes + axis_count; axis++)
    added = add_option(parser, GROUP_AXES, axis_name(axis), "LIST", axis_help(axis, error));

  const Parameter *parameter = axes_parameter(0);
  added = added && (!parameter || add_heading(parser, GROUP_PARAMETERS,
                                              "Parameters; `grayset list` shows whose they are:"));
  for (size_t i = 0; added && (parameter = axes_parameter(i)); i++)
    added = has_option(parser, parameter->name) ||
            add_option(
                parser, GROUP_PARAMETERS, parameter->name, "LIST",
                allocate_text(error, "%s (default %.15g)", parameter->summary, parameter->value));

  for (int group = GROUP_CASES; added && group <= GROUP_RUN; group++) {
    added = add_heading(parser, group, group == GROUP_RUN ? "The whole run:" : "Each case:");
    for (const Option *option = options; added && option < options + option_count; option++)
      if (option->whole_run == (group == GROUP_RUN))
        added = add_option(parser, group, option->name, option->argument,
                           allocate_text(error, "%s", option->summary));
  }
  return added;
}

static error_t take(int key, char *value, struct argp_state *state) {
  Parser *parser = state->input;
  if (key == ARGP_KEY_ARG)
    return settings_add(&parser->arguments->workloads, value, value, "", parser->error) ? 0
                                                                                        : EINVAL;
  if (key < FIRST_KEY || key >= FIRST_KEY + (int)parser->count) return ARGP_ERR_UNKNOWN;
  const char *name = parser->options[key - FIRST_KEY].name;
  char origin[128];
  snprintf(origin, sizeof origin, "--%s", name);
  return option_set(&parser->arguments->settings, name, value ? value : "yes", origin,
                    parser->error)
             ? 0
             : EINVAL;
}

bool run_arguments_parse(int argc, char **argv, Section *arguments, Error *error) {
  Parser parser = {.arguments = arguments, .error = error};
  bool parsed = add_options(&parser);
  struct argp argp = {
      parser.options, take, "[WORKLOAD...]",
      "Measure marking, print a table and write a result folder."
      "\vA WORKLOAD is SHAPE[:key=value,...], such as tree:objects=8m,layout=shuffled; a graph "
      "file "
      "or heap dump; or an .ini suite, whose keys are these options. With none, the quick suite "
      "runs.\n\nExit status: 0 success, 1 a case failed or got slower, 2 bad usage or input."};
  parsed = parsed && argp_parse(&argp, argc, argv, 0, nullptr, &parser) == 0;
  for (size_t i = 0; i < parser.count; i++) free((char *)parser.options[i].doc);
  free(parser.options);
  return parsed;
}

char *run_arguments_quote(int argc, char **argv, Error *error) {
  static const char plain[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_";
  Text command;
  if (!text_open(&command, error)) return nullptr;
  fputs(argv[0], command.stream);
  for (int i = 1; i < argc; i++) {
    const char *quote = *argv[i] && !argv[i][strspn(argv[i], plain)] ? "" : "'";
    fprintf(command.stream, " %s", quote);
    for (const char *letter = argv[i]; *letter; letter++)
      fprintf(command.stream, *letter == '\'' ? "'\\'%c" : "%c", *letter);
    fputs(quote, command.stream);
  }
  return text_close(&command, error);
}
