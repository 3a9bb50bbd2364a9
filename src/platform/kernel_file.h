/* Numbers from the kernel's text files under /proc and /sys. */
#pragma once

/* The number at `index` after `prefix`, on the first line of folder/name that starts with it.
 * NAN when the file or the line is missing, or holds a word such as "max" instead. */
double kernel_number(const char *folder, const char *name, const char *prefix, unsigned index);
