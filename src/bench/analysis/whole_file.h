/* Writes a file under another name and then renames it, so that a full disk leaves the earlier one
 * as it was. */
#pragma once

#include <stdio.h>

#include "base/error.h"

bool whole_file_write(const char *folder, const char *name,
                      bool (*write)(FILE *file, const void *context, Error *error),
                      const void *context, Error *error);
