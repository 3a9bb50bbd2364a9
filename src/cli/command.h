/* The commands of `grayset`. Only this folder prints or exits. */
#pragma once

#include "base/choice.h"

enum { EXIT_CASE_FAILED = 1, EXIT_BAD_INPUT = 2 };

typedef struct {
  Choice choice;
  /* argv[0] is "grayset COMMAND", ready for argp. Returns the exit status. */
  int (*main)(int argc, char **argv);
} Command;

/* Prints the error and returns EXIT_BAD_INPUT. */
int command_refuse(const Error *error);
