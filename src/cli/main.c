#include <argp.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"

/* Weak until each command's file exists. */
extern const Command run_command __attribute__((weak)), inspect_command __attribute__((weak)),
    export_command __attribute__((weak)), compare_command __attribute__((weak)),
    report_command __attribute__((weak)), explain_command __attribute__((weak)),
    list_command __attribute__((weak));

int command_refuse(const Error *error) {
  fprintf(stderr, "grayset: %s\n", error->message);
  return EXIT_BAD_INPUT;
}

int main(int argc, char **argv) {
  const Command *all[] = {&run_command,    &inspect_command, &export_command, &compare_command,
                          &report_command, &explain_command, &list_command};
  argp_err_exit_status = EXIT_BAD_INPUT;
  for (size_t i = 0; argc > 1 && i < COUNT_OF(all); i++) {
    if (!all[i] || strcmp(all[i]->choice.name, argv[1]) != 0) continue;
    char name[64];
    snprintf(name, sizeof name, "grayset %s", argv[1]);
    argv[1] = name;
    return all[i]->main(argc - 1, argv + 1);
  }
  fprintf(stderr, "usage: grayset COMMAND [options]\n");
  return EXIT_BAD_INPUT;
}
