#include <argp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/axes.h"
#include "cli/command.h"
#include "graph/formats/format.h"
#include "graph/shapes/shape.h"

/* Every line starts with its kind, so that it stands alone after grep. */
static void start_line(const char *kind, const char *name, const char *summary) {
  printf("%-12s %-19s %s", kind, name, summary);
}

static void print_keys(const char *owner, const ShapeKey *key) {
  for (; key->name; key++) {
    start_line("  key", key->name, key->summary);
    printf(" (%s%s%s)\n", owner, key->preset ? "; default " : "", key->preset ? key->preset : "");
  }
}

static void print_row(const ChoiceTable *table, const char *kind, const Choice *row) {
  start_line(kind, row->name, row->summary);
  putchar('\n');
  if (table == &shapes) print_keys(row->name, ((const Shape *)row)->keys);
  for (Parameter *const *parameter = row->parameters; parameter && *parameter; parameter++) {
    char option[64];
    snprintf(option, sizeof option, "--%s", (*parameter)->name);
    start_line("  parameter", option, (*parameter)->summary);
    printf(" (%s; default %.15g)\n", row->name, (*parameter)->value);
  }
  for (Counter *const *counter = row->counters; counter && *counter; counter++) {
    start_line("  counter", (*counter)->name, (*counter)->summary);
    printf(" (%s)\n", row->name);
  }
}

typedef struct {
  const char *wanted; /* nullptr for every kind */
  bool found;
  Error kinds; /* that were passed over */
} Listing;

static void print_table(Listing *listing, const ChoiceTable *table, const char *kind) {
  if (listing->wanted && strcasecmp(listing->wanted, kind) != 0) {
    error_append(&listing->kinds, "%s%s", *listing->kinds.message ? ", " : "", kind);
    return;
  }
  listing->found = true;
  for (const Choice *const *row = table->rows; *row; row++) print_row(table, kind, *row);
  if (table == &shapes) print_keys("every shape", shape_common_keys);
}

static error_t take(int key, char *value, struct argp_state *state) {
  if (key != ARGP_KEY_ARG || state->arg_num > 0) return ARGP_ERR_UNKNOWN;
  ((Listing *)state->input)->wanted = value;
  return 0;
}

static int list_main(int argc, char **argv) {
  static const struct argp parser = {
      nullptr, take, "[KIND]",
      "List every shape, marker, barrier and other choice, with its keys, parameters and counters."
      "\vKIND keeps one kind, such as marker. An axis's first choice is its default."};
  Listing listing = {};
  argp_parse(&parser, argc, argv, 0, nullptr, &listing);
  print_table(&listing, &shapes, "shape");
  print_table(&listing, &formats, "format");
  for (const Axis *axis = axes; axis < axes + axis_count; axis++)
    for (size_t i = 0; i < COUNT_OF(axis->tables) && axis->tables[i]; i++)
      print_table(&listing, axis->tables[i], i ? axis->tables[i]->kind : axis_name(axis));
  if (listing.found) return EXIT_SUCCESS;
  error_context(&listing.kinds, "unknown kind '%.200s'; choose from", listing.wanted);
  return command_refuse(&listing.kinds);
}

const Command list_command = {{"list", "every shape, marker, barrier and other choice"}, list_main};
