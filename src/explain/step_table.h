/* A film as text: a row for each move, and then what the sweep did. */
#pragma once

#include <stdio.h>

#include "explain/film.h"

bool step_table_write(FILE *out, const Film *film, Error *error);
