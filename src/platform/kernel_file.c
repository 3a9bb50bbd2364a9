#include "platform/kernel_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool parse_numbers(char *text, double *numbers, size_t count) {
  for (size_t i = 0; i < count; i++) {
    const char *start = text;
    numbers[i] = strtod(start, &text);
    if (text == start) return false;
  }
  return true;
}

bool kernel_file_numbers(const char *path, const char *prefix, double *numbers, size_t count) {
  FILE *file = fopen(path, "re");
  if (!file) return false;
  char line[256];
  bool found = false;
  while (!found && fgets(line, sizeof line, file))
    found = strncmp(line, prefix, strlen(prefix)) == 0;
  fclose(file);
  return found && parse_numbers(line + strlen(prefix), numbers, count);
}
