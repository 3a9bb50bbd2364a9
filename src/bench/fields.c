#include "bench/fields.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char *const status_words[] = {"ok",      "unsafe", "unavailable", "timeout",
                                    "crashed", "wrong",  nullptr};
const char *const pause_words[] = {"full",  "start",  "final", "handshake",
                                   "slice", "assist", "stall", nullptr};
const char *const phase_words[] = {"idle", "marking", "collecting", nullptr};

static_assert(COUNT_OF(status_words) == STATUS_WRONG + 2, "a word for each status");
static_assert(COUNT_OF(pause_words) == PAUSE_KINDS + 1, "a word for each kind of pause");
static_assert(COUNT_OF(phase_words) == PHASE_COLLECTING + 2, "a word for each phase");

/* NOLINTBEGIN(bugprone-macro-parentheses): a member's name cannot be parenthesised */
#define MEMBER(kind, name) offsetof(Sample, kind.name), sizeof(((Sample *)0)->kind.name)
#define FIELD(kind, name) #name, MEMBER(kind, name)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The name `mutator` belongs to the axis. */
#define MUTATOR_INDEX(kind) "mutator_index", MEMBER(kind, mutator)

static const Field cycle_fields[] = {
    {FIELD(cycle, cycle)},
    {FIELD(cycle, status), FIELD_WORD, status_words},
    {FIELD(cycle, live_objects)},
    {FIELD(cycle, live_bytes)},
    {FIELD(cycle, marked_objects)},
    {FIELD(cycle, lost_objects)},
    {FIELD(cycle, floating_objects)},
    {FIELD(cycle, scanned_objects)},
    {FIELD(cycle, speculated_objects)},
    {FIELD(cycle, start_ns)},
    {FIELD(cycle, mark_ns)},
    {FIELD(cycle, cpu_ns)},
    {FIELD(cycle, termination_ns)},
    {FIELD(cycle, build_ns)},
    {FIELD(cycle, check_ns)},
    {FIELD(cycle, sweep_ns)},
    {FIELD(cycle, threads_used)},
    {FIELD(cycle, heap_bytes)},
    {FIELD(cycle, scratch_bytes)},
    {FIELD(cycle, page_faults)},
    {FIELD(cycle, steals)},
    {0},
};

static const Field pause_fields[] = {
    {FIELD(pause, cycle)},
    {FIELD(pause, kind), FIELD_WORD, pause_words},
    {MUTATOR_INDEX(pause)},
    {FIELD(pause, start_ns)},
    {FIELD(pause, duration_ns)},
    {FIELD(pause, to_safepoint_ns)},
    {0},
};

static const Field worker_fields[] = {
    {FIELD(worker, cycle)},
    {FIELD(worker, worker)},
    {FIELD(worker, cpu)},
    {FIELD(worker, scanned_objects)},
    {FIELD(worker, speculated_objects)},
    {FIELD(worker, steals_won)},
    {FIELD(worker, steals_failed)},
    {FIELD(worker, steals_remote)},
    {FIELD(worker, busy_ns)},
    {FIELD(worker, stealing_ns)},
    {FIELD(worker, idle_ns)},
    {FIELD(worker, gears), FIELD_TEXT},
    {0},
};

static const Field mutator_fields[] = {
    {MUTATOR_INDEX(mutator)},
    {FIELD(mutator, phase), FIELD_WORD, phase_words},
    {FIELD(mutator, loads)},
    {FIELD(mutator, stores)},
    {FIELD(mutator, allocations)},
    {FIELD(mutator, slow_paths)},
    {FIELD(mutator, start_ns)},
    {FIELD(mutator, wall_ns)},
    {FIELD(mutator, cpu_ns)},
    {FIELD(mutator, baseline_ns)},
    {FIELD(mutator, collector_cpu_ns)},
    {0},
};

static const Field span_fields[] = {
    {FIELD(span, cycle)},       {FIELD(span, thread)},           {FIELD(span, start_ns)},
    {FIELD(span, duration_ns)}, {FIELD(span, name), FIELD_TEXT}, {0},
};

static const Field counter_fields[] = {
    {FIELD(counter, cycle)}, {FIELD(counter, name), FIELD_TEXT}, {FIELD(counter, value)}, {0}};

static const Field fact_fields[] = {
    {FIELD(fact, key), FIELD_TEXT}, {FIELD(fact, value), FIELD_TEXT}, {0}};

const SampleFormat sample_formats[SAMPLE_FACT + 1] = {
    [SAMPLE_CYCLE] = {"cycle", cycle_fields},    [SAMPLE_PAUSE] = {"pause", pause_fields},
    [SAMPLE_WORKER] = {"worker", worker_fields}, [SAMPLE_MUTATOR] = {"mutator", mutator_fields},
    [SAMPLE_SPAN] = {"span", span_fields},       [SAMPLE_COUNTER] = {"counter", counter_fields},
    [SAMPLE_FACT] = {"fact", fact_fields},
};

Sample sample_blank(SampleKind kind) {
  Sample sample;
  memset(&sample, 0, sizeof sample);
  sample.kind = kind;
  for (const Field *field = sample_formats[kind].fields; field->name; field++)
    field_parse(field, "", &sample);
  return sample;
}

const char *field_text(const Field *field, const Sample *sample, Quantity *scratch) {
  const void *place = (const char *)sample + field->offset;
  if (field->type == FIELD_TEXT) return place;
  if (field->type == FIELD_WORD) return field->words[*(const unsigned *)place];
  if (*(const uint64_t *)place == UNMEASURED) return "";
  snprintf(scratch->text, sizeof scratch->text, "%" PRIu64, *(const uint64_t *)place);
  return scratch->text;
}

bool field_parse(const Field *field, const char *text, Sample *sample) {
  void *place = (char *)sample + field->offset;
  if (field->type == FIELD_TEXT) snprintf(place, field->bytes, "%s", text);
  if (field->type == FIELD_COUNT)
    *(uint64_t *)place = *text ? strtoull(text, nullptr, 10) : UNMEASURED;
  if (field->type != FIELD_WORD) return true;
  for (unsigned word = 0; field->words[word]; word++) {
    if (strcmp(field->words[word], text) != 0) continue;
    *(unsigned *)place = word;
    return true;
  }
  return false;
}
