#include "explain/graphviz.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "explain/narration.h"

/* Routing a dense graph takes Graphviz minutes. Beyond this many links it gets a spanning forest,
 * and the page draws the other links as arcs. */
enum { MAX_ROUTED_LINKS = 120 };

/* In inches, for the page's 15-point monospaced names with a colour's name below. */
static double node_width(const char *name) { return MAX(0.8, 0.3 + 0.13 * text_width(name)); }

static void write_graph(FILE *out, const Story *story, const char *direction) {
  fprintf(out, "strict digraph {\nrankdir=%s; nodesep=0.4; ranksep=0.55;\n", direction);
  fprintf(out, "node [shape=box, fixedsize=true, label=\"\", height=0.65];\n%d [width=0.8];\n",
          STORY_ROOT);
  for (unsigned i = 0; i < story->objects; i++)
    fprintf(out, "%u [width=%.2f];\n", i, node_width(story->names[i]));
  Paths forest = story_paths(story, 0);
  for (unsigned i = 0; i < story->link_count; i++) {
    const Link *link = &story->links[i];
    bool loops = link->source == link->target;
    if (!loops && forest.last_link[link->target] == NO_LINK) forest.last_link[link->target] = i;
    if (story->link_count <= MAX_ROUTED_LINKS || loops || forest.last_link[link->target] == i)
      fprintf(out, "%u -> %u;\n", link->source, link->target);
  }
  fputs("}\n", out);
}

static bool run_dot(FILE *input, FILE *output, Error *error) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, fileno(output), STDOUT_FILENO);
  pid_t child;
  int status = 0;
  int failure = posix_spawnp(&child, "dot", &actions, nullptr,
                             (char *[]){"dot", "-Tplain", nullptr}, environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure)
    return error_set(error, "cannot run `dot`, which lays out the page (%s); install Graphviz",
                     strerror(failure));
  return (waitpid(child, &status, 0) == child && status == 0) ||
         error_set(error, "Graphviz's `dot` failed to lay out the graph");
}

static char *exchange(const Story *story, const char *direction, FILE *input, FILE *output,
                      Error *error) {
  write_graph(input, story, direction);
  if (fseek(input, 0, SEEK_SET) != 0) {
    error_set(error, "cannot write a temporary file: %s", strerror(errno));
    return nullptr;
  }
  if (!run_dot(input, output, error)) return nullptr;
  char *text = nullptr;
  if (fseek(output, 0, SEEK_SET) == 0 && getdelim(&text, &(size_t){}, '\0', output) > 0)
    return text;
  free(text);
  error_set(error, "Graphviz's `dot` wrote no layout");
  return nullptr;
}

char *graphviz_lay_out(const Story *story, const char *direction, Error *error) {
  FILE *input = tmpfile(), *output = input ? tmpfile() : nullptr;
  if (!output) error_set(error, "cannot make a temporary file: %s", strerror(errno));
  char *text = output ? exchange(story, direction, input, output, error) : nullptr;
  if (input) fclose(input);
  if (output) fclose(output);
  return text;
}
