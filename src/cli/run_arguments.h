/* The command line of `run`, whose options come from the tables of axes, parameters and options. */
#pragma once

#include "bench/suite.h"

/* Exits for --help and for a malformed option. */
bool run_arguments_parse(int argc, char **argv, Section *arguments, Error *error);

/* The command as a shell would take it again. The caller frees it. */
char *run_arguments_quote(int argc, char **argv, Error *error);
