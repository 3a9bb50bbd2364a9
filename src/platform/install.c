#include "platform/install.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/allocate.h"

static char *beside_program(const char *folder, const char *name, Error *error) {
  char program[PATH_MAX];
  if (!realpath("/proc/self/exe", program)) {
    error_set(error, "cannot find the running program: %s", strerror(errno));
    return nullptr;
  }
  char *path = allocate_text(error, "%s/%s%s", dirname(program), folder, name);
  if (!path || access(path, F_OK) == 0) return path;
  error_set(error, "%s: %s", path, strerror(errno));
  free(path);
  return nullptr;
}

char *program_path(const char *name, Error *error) { return beside_program("", name, error); }

char *data_path(const char *name, Error *error) {
  char *in_build_tree = beside_program("share/grayset/", name, error);
  return in_build_tree ? in_build_tree : beside_program("../share/grayset/", name, error);
}
