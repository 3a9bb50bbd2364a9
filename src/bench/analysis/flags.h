/* A set of flags: words with spaces between, in any letter case. nullptr is the empty set. */
#pragma once

#include "base/common.h"
#include "base/error.h"

bool flags_have(const char *flags, const char *word);

/* Adds those of `words` that are not there yet. The caller frees `*flags`. */
bool flags_add(char **flags, const char *words, Error *error);
