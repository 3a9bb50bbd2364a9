/* Tells a story from a workload, and fetches its text. A source is `-` for standard input, a path,
 * or the story itself. */
#pragma once

#include "explain/story.h"

/* True for `-`, a pipe, a .story file, and other text with an arrow in it. */
bool source_is_story(const char *source);

/* What to call the source in a message or a title. */
const char *story_source_name(const char *source);

/* Fills an empty story. */
bool story_read(Story *story, const char *source, Error *error);
