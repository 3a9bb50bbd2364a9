/* Reads a story. Statements end at a line's end or a semicolon, and the graph comes first:
 *
 *   graph := names (("->" | "<->") names)*        names := name ("," name)*
 *   step  := "scan" [name] | "cut" name "->" name | ("store" | "new") name "->" name ["over" name]
 */
#pragma once

#include "explain/story.h"

/* Fills an empty story. A zero byte follows the text. An error has its line and column. */
bool story_parse(Story *story, const char *text, size_t bytes, Error *error);
