#include "platform/kernel_file.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double number_at(char *text, unsigned index) {
  char *end;
  double number = strtod(text, &end);
  if (end == text) return NAN;
  return index == 0 ? number : number_at(end, index - 1);
}

double kernel_number(const char *folder, const char *name, const char *prefix, unsigned index) {
  char path[PATH_MAX], line[256];
  snprintf(path, sizeof path, "%s/%s", folder, name);
  FILE *file = fopen(path, "re");
  if (!file) return NAN;
  double number = NAN;
  while (fgets(line, sizeof line, file)) {
    if (strncmp(line, prefix, strlen(prefix)) != 0) continue;
    number = number_at(line + strlen(prefix), index);
    break;
  }
  fclose(file);
  return number;
}
