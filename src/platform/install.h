/* Finds what ships with the program, in a build tree or an installation. Free the results. */
#pragma once

#include "base/error.h"

/* A file or folder under share/grayset, such as "workloads/quick.ini". */
char *data_path(const char *name, Error *error);

/* A file in the folder of the running program. */
char *program_path(const char *name, Error *error);
