#include "bench/trace.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <yajl/yajl_gen.h>

#include "base/allocate.h"
#include "bench/fields.h"

/* Events on one track must nest, so marking and the pauses that overlap it get their own. */
enum {
  TRACK_CYCLES = 1,
  TRACK_PAUSES,
  FIRST_WORKER_TRACK,
  FIRST_MUTATOR_TRACK = FIRST_WORKER_TRACK + MAX_THREADS,
  TRACKS = FIRST_MUTATOR_TRACK + MAX_THREADS,
};

typedef struct {
  const char *name; /* nullptr for a sample that has no place on a timeline */
  uint64_t track, cycle, start_ns, duration_ns;
} Event;

static Event event_of(const Sample *sample) {
  const CycleSample *cycle = &sample->cycle;
  const PauseSample *pause = &sample->pause;
  const SpanSample *span = &sample->span;
  Event event = {};
  if (sample->kind == SAMPLE_CYCLE)
    event = (Event){"mark", TRACK_CYCLES, cycle->cycle, cycle->start_ns, cycle->mark_ns};
  if (sample->kind == SAMPLE_PAUSE)
    event =
        (Event){pause_words[pause->kind],
                pause->mutator < MAX_THREADS ? FIRST_MUTATOR_TRACK + pause->mutator : TRACK_PAUSES,
                pause->cycle, pause->start_ns, pause->duration_ns};
  if (sample->kind == SAMPLE_SPAN && span->thread < MAX_THREADS)
    event = (Event){span->name, FIRST_WORKER_TRACK + span->thread, span->cycle, span->start_ns,
                    span->duration_ns};
  return event.start_ns == UNMEASURED || event.duration_ns == UNMEASURED ? (Event){} : event;
}

static void print_bytes(void *stream, const char *bytes, size_t length) {
  fwrite(bytes, 1, length, stream);
}

typedef struct {
  FILE *stream;
  yajl_gen quoter;
  size_t process;
} Timeline;

static void put_string(const Timeline *timeline, const char *text) {
  yajl_gen_string(timeline->quoter, (const unsigned char *)text, strlen(text));
  yajl_gen_reset(timeline->quoter, nullptr);
}

static void put_name(const Timeline *timeline, const char *of, uint64_t track, const char *name) {
  fprintf(timeline->stream,
          ",\n{\"ph\":\"M\",\"pid\":%zu,\"tid\":%" PRIu64
          ",\"name\":\"%s_name\",\"args\":{\"name\":",
          timeline->process, track, of);
  put_string(timeline, name);
  fputs("}}", timeline->stream);
}

static void put_track_name(const Timeline *timeline, uint64_t track) {
  char name[32];
  if (track >= FIRST_MUTATOR_TRACK)
    snprintf(name, sizeof name, "mutator %" PRIu64, track - FIRST_MUTATOR_TRACK);
  else if (track >= FIRST_WORKER_TRACK)
    snprintf(name, sizeof name, "worker %" PRIu64, track - FIRST_WORKER_TRACK);
  else
    snprintf(name, sizeof name, "%s", track == TRACK_CYCLES ? "cycles" : "pauses");
  put_name(timeline, "thread", track, name);
}

static void put_event(const Timeline *timeline, const Event *event, uint64_t origin_ns) {
  fprintf(timeline->stream,
          ",\n{\"ph\":\"X\",\"pid\":%zu,\"tid\":%" PRIu64
          ",\"ts\":%.3f,\"dur\":%.3f,\"args\":{\"cycle\":%" PRIu64 "},\"name\":",
          timeline->process, event->track, (double)(event->start_ns - origin_ns) / 1e3,
          (double)event->duration_ns / 1e3, event->cycle);
  put_string(timeline, event->name);
  fputs("}", timeline->stream);
}

static void put_events(const Timeline *timeline, const Outcome *outcome) {
  uint64_t origin_ns = UINT64_MAX;
  for (size_t i = 0; i < outcome->count; i++) {
    Event event = event_of(&outcome->samples[i]);
    if (event.name) origin_ns = MIN(origin_ns, event.start_ns);
  }
  bool named[TRACKS] = {};
  for (size_t i = 0; i < outcome->count; i++) {
    Event event = event_of(&outcome->samples[i]);
    if (!event.name) continue;
    if (!named[event.track]) put_track_name(timeline, event.track);
    named[event.track] = true;
    put_event(timeline, &event, origin_ns);
  }
}

void trace_put_start(FILE *stream) {
  fputs("[{\"ph\":\"M\",\"pid\":0,\"name\":\"process_name\",\"args\":{\"name\":\"grayset\"}}",
        stream);
}

bool trace_put_invocation(FILE *stream, size_t process, const Case *item, unsigned number,
                          const Outcome *outcome, Error *error) {
  char *name = allocate_text(error, "%s, invocation %u", item->key, number);
  Timeline timeline = {stream, name ? yajl_gen_alloc(nullptr) : nullptr, process};
  if (timeline.quoter) {
    yajl_gen_config(timeline.quoter, yajl_gen_print_callback, print_bytes, stream);
    put_name(&timeline, "process", 0, name);
    put_events(&timeline, outcome);
    yajl_gen_free(timeline.quoter);
  }
  free(name);
  return timeline.quoter || error_set(error, "out of memory");
}
