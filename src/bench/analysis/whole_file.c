#include "bench/analysis/whole_file.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"

bool whole_file_write(const char *folder, const char *name,
                      bool (*write)(FILE *file, const void *context, Error *error),
                      const void *context, Error *error) {
  char *path = allocate_text(error, "%s/%s", folder, name);
  char *draft = path ? allocate_text(error, "%s.part", path) : nullptr;
  FILE *file = draft ? fopen(draft, "we") : nullptr;
  bool ok = false;
  if (file) {
    bool composed = write(file, context, error), stored = !ferror(file);
    ok = fclose(file) == 0 && composed && stored && rename(draft, path) == 0;
    if (composed && !ok) error_set(error, "%s: %s", path, strerror(errno));
    if (!ok) remove(draft);
  } else if (draft) {
    error_set(error, "%s: %s", path, strerror(errno));
  }
  free(path);
  free(draft);
  return ok;
}
