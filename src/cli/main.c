#include <argp.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/version.h"

extern const Command run_command, inspect_command, export_command, compare_command, report_command,
    explain_command, list_command, invoke_command;

static const Command *const commands[] = {&run_command,     &inspect_command, &export_command,
                                          &compare_command, &report_command,  &explain_command,
                                          &list_command,    &invoke_command};

int command_refuse(const Error *error) {
  fprintf(stderr, "grayset: %s\n", error->message);
  return EXIT_BAD_INPUT;
}

static int print_help(FILE *stream, int status) {
  fputs(
      "Usage: grayset COMMAND [OPTION...]\n"
      "A benchmark harness for parallel tri-colour marking.\n\nCommands:\n",
      stream);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    if (commands[i]->choice.summary)
      fprintf(stream, "  %-9s %s\n", commands[i]->choice.name, commands[i]->choice.summary);
  fputs(
      "\nOptions:\n"
      "  --help     show this help; `grayset COMMAND --help` shows a command's\n"
      "  --version  show the version, commit and compiler\n",
      stream);
  return status;
}

static bool asks_for_help(const char *word) {
  return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 || strcmp(word, "help") == 0;
}

static int dispatch(int argc, char **argv) {
  if (argc < 2) return print_help(stderr, EXIT_BAD_INPUT);
  if (asks_for_help(argv[1])) {
    if (argc == 2) return print_help(stdout, EXIT_SUCCESS);
    argv[1] = argv[2];
    argv[2] = "--help";
  }
  if (strcmp(argv[1], "--version") == 0) {
    printf("grayset %s\ncommit %s, built by %s with %s\n", build_version, build_commit,
           build_compiler, build_compiler_flags);
    return EXIT_SUCCESS;
  }
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    if (strcmp(commands[i]->choice.name, argv[1]) != 0) continue;
    static char name[64];
    snprintf(name, sizeof name, "grayset %s", argv[1]);
    argv[1] = name;
    return commands[i]->main(argc - 1, argv + 1);
  }
  fprintf(stderr, "grayset: unknown command '%s'\n\n", argv[1]);
  return print_help(stderr, EXIT_BAD_INPUT);
}

int main(int argc, char **argv) {
  argp_err_exit_status = EXIT_BAD_INPUT;
  int status = dispatch(argc, argv);
  if (fflush(stdout) == 0 && !ferror(stdout)) return status;
  Error error;
  error_set(&error, "cannot write to standard output: %s", strerror(errno));
  return command_refuse(&error);
}
