#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "barrier/barriers.h"
#include "base/allocate.h"
#include "base/units.h"
#include "cli/command.h"
#include "cli/workload_options.h"
#include "explain/narration.h"
#include "explain/page.h"
#include "explain/step_table.h"
#include "explain/story_source.h"
#include "graph/label.h"

enum { DEFAULT_MAX_STATES = 1000 * 1000 };
enum {
  OPTION_BARRIER = 0x100,
  OPTION_THREADS,
  OPTION_SEED,
  OPTION_ALL,
  OPTION_STATES,
  OPTION_HTML
};

typedef struct {
  WorkloadArgument workload;
  uint64_t chosen; /* a bit for each row of `barriers` */
  uint64_t threads, seed, max_states;
  bool seeded, all_orders;
  const char *html;
} Explain;

static size_t barrier_count(void) {
  size_t count = 0;
  while (barriers.rows[count]) count++;
  return count;
}

static bool choose_barriers(char *list, uint64_t *chosen, Error *error) {
  for (const char *name; (name = strsep(&list, ","));) {
    bool all = strcasecmp(name, "all") == 0;
    const Choice *barrier = all ? nullptr : choice_find(&barriers, name, error);
    if (!all && !barrier) return false;
    for (size_t i = 0; barriers.rows[i]; i++)
      if (all || barriers.rows[i] == barrier) *chosen |= UINT64_C(1) << i;
  }
  return true;
}

static void check_options(Explain *explain, struct argp_state *state) {
  if (!explain->workload.text && isatty(STDIN_FILENO))
    argp_error(state, "needs a story, such as 'root -> A -> B', or a small workload");
  if (!explain->workload.text) explain->workload.text = "-";
  if (explain->all_orders && explain->threads)
    argp_error(state, "--all-orders interleaves one marker with the mutator; leave out --threads");
  if (explain->max_states && !explain->all_orders)
    argp_error(state, "--max-states needs --all-orders");
  if (explain->seeded && !explain->threads) argp_error(state, "--seed needs --threads");
  if (explain->all_orders && !explain->max_states) explain->max_states = DEFAULT_MAX_STATES;
}

static error_t parse_option(int key, char *value, struct argp_state *state) {
  Explain *explain = state->input;
  Error error;
  switch (key) {
    case ARGP_KEY_INIT:
      state->child_inputs[0] = &explain->workload.options;
      return 0;
    case OPTION_BARRIER:
      if (!choose_barriers(value, &explain->chosen, &error))
        argp_error(state, "--barrier: %s", error.message);
      return 0;
    case OPTION_THREADS:
      if (!parse_count(value, 1, STAGE_MAX_WORKERS, &explain->threads, &error))
        argp_error(state, "--threads: %s", error.message);
      return 0;
    case OPTION_SEED:
      explain->seeded = true;
      if (!parse_count(value, 0, UINT32_MAX, &explain->seed, &error))
        argp_error(state, "--seed: %s", error.message);
      return 0;
    case OPTION_STATES:
      if (!parse_count(value, 1, UINT32_MAX, &explain->max_states, &error))
        argp_error(state, "--max-states: %s", error.message);
      return 0;
    case OPTION_ALL:
      explain->all_orders = true;
      return 0;
    case OPTION_HTML:
      explain->html = value;
      return 0;
    case ARGP_KEY_ARG:
      if (explain->workload.text)
        argp_error(state, "takes one story or workload, and '%s' is a second", value);
      explain->workload.text = value;
      return 0;
    case ARGP_KEY_END:
      check_options(explain, state);
      return 0;
    default:
      return ARGP_ERR_UNKNOWN;
  }
}

static const struct argp parser = {
    .options =
        (const struct argp_option[]){
            {"barrier", OPTION_BARRIER, "NAME,...", 0,
             "Barriers to show, or all; a story that stores gets satb by default"},
            {"threads", OPTION_THREADS, "N", 0, "Show N workers' deques and steals (1 to 16)"},
            {"seed", OPTION_SEED, "N", 0, "Seed of the workers' schedule (default 1)"},
            {"all-orders", OPTION_ALL, nullptr, 0,
             "Try every interleaving of marker and mutator, and show the first that loses an "
             "object"},
            {"max-states", OPTION_STATES, "N", 0, "Cap on the states of --all-orders (default 1m)"},
            {"html", OPTION_HTML, "FILE", 0, "Also write a page that replays the steps"},
            {0}},
    .parser = parse_option,
    .args_doc = "STORY\nWORKLOAD",
    .doc =
        "Mark a graph of up to 200 objects step by step.\v"
        "A story is a file, - for standard input, or text in quotes. The graph comes first:\n"
        "  root -> A -> B, C     A is a root, and refers to B and C\n"
        "  D <-> E               D and E refer to each other\n"
        "Steps may follow, a line each or with ; between them:\n"
        "  scan [A]              the marker scans one object, or until A is black\n"
        "  store A -> C [over B] the program stores a reference\n"
        "  cut A -> B            it overwrites one with null\n"
        "  new A -> N [over B]   it allocates N and stores it",
    .children = (const struct argp_child[]){{&workload_options_argp}, {0}},
};

/* Says so before a large shape is generated. */
static bool check_shape_size(const char *text, Error *error) {
  WorkloadList list = {};
  bool large = workload_expand(text, &list, error) && list.items[0].objects > STORY_MAX_OBJECTS;
  workload_list_free(&list);
  return !large || error_set(error,
                             "%s has over %d objects, too many to follow step by step; set "
                             "objects=12, or describe it with `grayset inspect`",
                             text, STORY_MAX_OBJECTS);
}

static bool load(Explain *explain, Story *story, Error *error) {
  const char *text = explain->workload.text;
  WorkloadOptions *options = &explain->workload.options;
  if (source_is_story(text)) {
    if (options->roots || options->copies || options->layout)
      return error_set(error, "--root, --copies and --layout are for workloads, not stories");
    return story_read(story, text, error);
  }
  options->keep_labels = true;
  Graph graph;
  if (!check_shape_size(text, error) || !workload_argument_load(&explain->workload, &graph, error))
    return false;
  bool loaded = story_from_graph(story, &graph, error) || error_context(error, "%s", text);
  graph_free(&graph);
  return loaded;
}

static bool print_film(const Film *film, bool first, Error *error) {
  if (!first && (!film->states || film->lost.count)) putchar('\n');
  if (film->states) {
    printf("%s: ", film->setting.barrier->choice.name);
    narrate_search(stdout, film, nullptr);
    fputs(film->lost.count ? "\n\n" : "\n", stdout);
    if (!film->lost.count) return true;
  }
  return step_table_write(stdout, film, error);
}

/* The page gets every barrier, and the terminal those that were chosen. */
static bool show(const Explain *explain, const Story *story, Film *films, bool *faulty,
                 Error *error) {
  bool concurrent = story->mutates || explain->chosen || explain->all_orders;
  uint64_t chosen = explain->chosen ? explain->chosen : 1;
  size_t count = concurrent ? barrier_count() : 1, first = __builtin_ctzll(chosen);
  for (size_t i = 0; i < count; i++) {
    Setting setting = {story, (const Barrier *)barriers.rows[i], explain->threads, explain->seed};
    if ((explain->html || chosen >> i & 1) &&
        !film_make(&films[i], &setting, concurrent, explain->max_states, error))
      return false;
  }
  if (explain->html) {
    Page page = {basename(story_source_name(explain->workload.text)), films, count, first};
    if (!page_write(&page, explain->html, error)) return false;
    fprintf(stderr, "grayset: wrote %s\n", printable_text(explain->html, SIZE_MAX).text);
  }
  for (size_t i = first; i < count; i++) {
    if (!(chosen >> i & 1)) continue;
    if (!print_film(&films[i], i == first, error)) return false;
    *faulty |= film_shows_fault(&films[i]);
  }
  return true;
}

static int explain_main(int argc, char **argv) {
  Explain explain = {.seed = 1};
  argp_parse(&parser, argc, argv, 0, nullptr, &explain);
  Error error;
  Story *story = story_create(&error);
  Film *films = story ? allocate(barrier_count(), sizeof *films, &error) : nullptr;
  bool faulty = false;
  bool shown = films &&
               workload_argument_spared(&explain.workload, "--html", explain.html, &error) &&
               load(&explain, story, &error) && show(&explain, story, films, &faulty, &error);
  for (size_t i = 0; films && i < barrier_count(); i++) film_free(&films[i]);
  free(films);
  free(story);
  return !shown ? command_refuse(&error) : faulty ? EXIT_CASE_FAILED : EXIT_SUCCESS;
}

const Command explain_command = {{"explain", "mark a small graph step by step"}, explain_main};
