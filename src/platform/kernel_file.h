/* Numbers in the kernel's text files, such as those of /proc and the control groups. */
#pragma once

#include "base/common.h"

/* The first `count` numbers after `prefix`, on the file's first line that starts with it. False
 * when the file or the line is missing, or has fewer, or a word such as "max" instead. */
bool kernel_file_numbers(const char *path, const char *prefix, double *numbers, size_t count);
