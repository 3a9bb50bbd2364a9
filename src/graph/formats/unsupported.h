/* Files that people bring by mistake, told apart so that the error can say what to do instead. */
#pragma once

#include "graph/formats/input.h"

/* Fails, naming the format, if the file is empty or its first bytes are those of a format that no
 * reader supports. */
bool unsupported_check(const Input *input, Error *error);
