#include "bench/outcome.h"

#include <stdlib.h>
#include <string.h>

#include "base/allocate.h"
#include "bench/analysis/analysis.h"
#include "bench/fields.h"

void outcome_free(Outcome *outcome) { free(outcome->samples); }

void outcome_fail(Outcome *outcome, Status status) {
  outcome->status = status;
  outcome->count = 0;
}

Status outcome_worst_status(const Outcome *outcome) {
  Status worst = outcome->status;
  for (size_t i = 0; i < outcome->count; i++)
    if (outcome->samples[i].kind == SAMPLE_CYCLE)
      worst = MAX(worst, outcome->samples[i].cycle.status);
  return worst;
}

const char *outcome_explain(const Outcome *outcome) {
  return outcome->status == STATUS_OK ? "the marks differ from the reference"
                                      : outcome->detail.message;
}

bool outcome_figure(const Outcome *outcome, double *figure, Error *error) {
  double *cycles = allocate(outcome->count, sizeof *cycles, error);
  if (!cycles) return false;
  size_t count = 0;
  uint64_t mutator_ns = 0;
  for (size_t i = 0; i < outcome->count; i++) {
    const Sample *sample = &outcome->samples[i];
    if (sample->kind == SAMPLE_CYCLE) cycles[count++] = (double)sample->cycle.mark_ns;
    if (sample->kind == SAMPLE_MUTATOR && sample->mutator.phase == PHASE_COLLECTING)
      mutator_ns = MAX(mutator_ns, sample->mutator.wall_ns);
  }
  *figure = mutator_ns || !count ? (double)mutator_ns : analysis_invocation_figure(cycles, count);
  free(cycles);
  return true;
}

static void put(OutcomeSender *sender, const char *name, const char *value) {
  fprintf(sender->text.stream, "%s=%s%c", name, value, 0);
}

static void record(Recorder *recorder, const Sample *sample) {
  OutcomeSender *sender = (OutcomeSender *)recorder;
  const SampleFormat *format = &sample_formats[sample->kind];
  Quantity scratch;
  put(sender, "sample", format->name);
  for (const Field *field = format->fields; field->name; field++)
    put(sender, field->name, field_text(field, sample, &scratch));
}

bool outcome_sender_open(OutcomeSender *sender, Error *error) {
  sender->recorder.record = record;
  return text_open(&sender->text, error);
}

bool outcome_send(OutcomeSender *sender, Status status, const char *detail, int descriptor) {
  Error ignored;
  put(sender, "end", status_words[status]);
  put(sender, "detail", detail);
  bool sent = text_flush(&sender->text, &ignored) && text_write(&sender->text, descriptor);
  text_discard(&sender->text);
  return sent;
}

/* `*sample` becomes nullptr for a kind that this build does not know. */
static bool start_sample(Outcome *outcome, const char *name, Sample **sample, Error *error) {
  *sample = nullptr;
  for (SampleKind kind = 0; kind <= SAMPLE_FACT; kind++) {
    if (strcmp(sample_formats[kind].name, name) != 0) continue;
    if (!array_reserve(&outcome->samples, &outcome->capacity, outcome->count + 1, sizeof(Sample),
                       error))
      return false;
    *sample = &outcome->samples[outcome->count++];
    **sample = sample_blank(kind);
  }
  return true;
}

static bool set_field(Sample *sample, const char *name, const char *value, Error *error) {
  for (const Field *field = sample_formats[sample->kind].fields; field->name; field++)
    if (strcmp(field->name, name) == 0)
      return field_parse(field, value, sample) ||
             error_set(error, "an invocation reported the unknown %s '%.100s'", name, value);
  return true;
}

bool outcome_parse(char *bytes, size_t length, Outcome *outcome, bool *complete, Error *error) {
  Sample *sample = nullptr, end = sample_blank(SAMPLE_CYCLE);
  *complete = false;
  for (char *next = bytes; next < bytes + length;) {
    char *value = next;
    next += strlen(next) + 1;
    const char *name = strsep(&value, "=");
    if (!value || next > bytes + length) break; /* cut short */
    if (strcmp(name, "sample") == 0) {
      if (!start_sample(outcome, value, &sample, error)) return false;
    } else if (strcmp(name, "end") == 0) {
      if (!set_field(&end, "status", value, error)) return false;
      *complete = true;
    } else if (*complete && strcmp(name, "detail") == 0) {
      error_set(&outcome->detail, "%s", value);
    } else if (sample && !set_field(sample, name, value, error)) {
      return false;
    }
  }
  if (end.cycle.status != STATUS_OK) outcome_fail(outcome, end.cycle.status);
  return true;
}
