#include "explain/narration.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static const char *name_of(const Film *film, Actor actor) {
  return film->setting.story->names[actor];
}

static const Step *step_of(const Film *film, const Frame *frame) {
  return &film->setting.story->steps[frame->steps_done - 1];
}

static bool cast_has(const Cast *cast, Actor actor) {
  return memchr(cast->actors, actor, cast->count);
}

static Cast cast_without(const Cast *cast, const Cast *others) {
  Cast rest = {};
  for (unsigned i = 0; i < cast->count; i++)
    if (!cast_has(others, cast->actors[i])) cast_add(&rest, cast->actors[i]);
  return rest;
}

const char *frame_colour(const Film *film, const Frame *frame, Actor object) {
  static const char *const words[] = {"unborn", "white", "gray", "black"};
  if (frame->move.kind == MOVE_SWEEP && cast_has(&film->lost, object)) return "lost";
  if (frame->move.kind == MOVE_SWEEP && cast_has(&film->garbage, object)) return "freed";
  return words[frame->shades[object]];
}

/* The objects that the move turned from this shade to gray. */
static Cast turned_gray(const Film *film, const Frame *frame, Shade from) {
  Cast turned = {};
  for (unsigned i = 0; i < film->setting.story->objects; i++)
    if (frame[-1].shades[i] == from && frame->shades[i] == SHADE_GRAY) cast_add(&turned, i);
  return turned;
}

void write_names(FILE *out, const Film *film, const Cast *cast, const char *separator) {
  for (unsigned i = 0; i < cast->count; i++)
    fprintf(out, "%s%s", i ? separator : "", name_of(film, cast->actors[i]));
}

/* Writes nothing for an empty cast. Returns whether it wrote. */
static bool clause(FILE *out, const Film *film, const char *before, Cast cast, const char *after) {
  if (cast.count == 0) return false;
  fputs(before, out);
  for (unsigned i = 0; i < cast.count; i++)
    fprintf(out, "%s%s",
            i == 0               ? ""
            : i + 1 < cast.count ? ", "
                                 : " and ",
            name_of(film, cast.actors[i]));
  fputs(after, out);
  return true;
}

static void write_step(FILE *out, const Film *film, const Step *step) {
  static const char *const verbs[] = {
      [STEP_STORE] = "store", [STEP_CUT] = "cut", [STEP_NEW] = "new"};
  bool cuts = step->kind == STEP_CUT;
  fprintf(out, "%s %s -> %s", verbs[step->kind], name_of(film, step->source),
          name_of(film, cuts ? step->old : step->target));
  if (!cuts && step->old != STORY_NULL) fprintf(out, " over %s", name_of(film, step->old));
}

void narrate_action(FILE *out, const Film *film, const Frame *frame) {
  static const char *const actions[] = {
      [MOVE_NONE] = "before marking", [MOVE_START] = "shade roots",  [MOVE_HANDSHAKE] = "handshake",
      [MOVE_PRECLEAN] = "preclean",   [MOVE_REMARK] = "final pause", [MOVE_SWEEP] = "sweep"};
  const Move *move = &frame->move;
  if (move->kind == MOVE_MUTATE)
    write_step(out, film, step_of(film, frame));
  else if (move->kind == MOVE_SCAN && film->setting.workers)
    fprintf(out, "w%u scans %s", move->worker, name_of(film, move->object));
  else if (move->kind == MOVE_SCAN)
    fprintf(out, "scan %s", name_of(film, move->object));
  else if (move->kind == MOVE_TAKE)
    fprintf(out, "w%u takes from the pool", move->worker);
  else if (move->kind == MOVE_STEAL)
    fprintf(out, "w%u steals %s from w%u", move->worker, name_of(film, move->object), move->victim);
  else if (move->kind == MOVE_START && film->setting.barrier->stacks == STACKS_AT_HANDSHAKE)
    fputs("start", out);
  else
    fputs(actions[move->kind], out);
}

void narrate_barrier(FILE *out, const Film *film, const Frame *frame) {
  if (frame->move.kind != MOVE_MUTATE) return;
  Cast logged = cast_without(&frame->logged, &frame[-1].logged);
  const Step *step = step_of(film, frame);
  if (logged.count == 0 && step->source != STORY_ROOT && cast_has(&frame->logged, step->old))
    cast_add(&logged, step->old);
  const struct {
    const char *before;
    Cast cast;
    const char *after;
  } effects[] = {
      {"shades ", turned_gray(film, frame, SHADE_WHITE), ""},
      {"turns ", turned_gray(film, frame, SHADE_BLACK), " gray again"},
      {"logs ", logged, ""},
      {"dirties the card of ", {cast_has(&frame->dirty, step->source), {step->source}}, ""},
  };
  bool wrote = false;
  for (size_t i = 0; i < COUNT_OF(effects); i++) {
    if (wrote && effects[i].cast.count) fputs(" and ", out);
    wrote |= clause(out, film, effects[i].before, effects[i].cast, effects[i].after);
  }
  if (!wrote) fputs("does nothing", out);
}

static void tell_store(FILE *out, const Film *film, const Frame *frame) {
  const Step *step = step_of(film, frame);
  const char *place = step->source == STORY_ROOT ? "its stack" : name_of(film, step->source);
  if (step->kind == STEP_CUT)
    fprintf(out, "The program removes the reference from %s to %s", place,
            name_of(film, step->old));
  else if (step->kind == STEP_NEW)
    fprintf(out, "The program allocates %s, which starts %s, and stores it in %s",
            name_of(film, step->target), frame_colour(film, frame, step->target), place);
  else
    fprintf(out, "The program stores a reference to %s in %s", name_of(film, step->target), place);
  if (step->kind != STEP_CUT && step->old != STORY_NULL)
    fprintf(out, ", over the one to %s", name_of(film, step->old));
  if (film->setting.barrier->invariant == INVARIANT_NONE) {
    fputs(". No barrier tells the marker.", out);
    return;
  }
  fputs(". The barrier ", out);
  narrate_barrier(out, film, frame);
  fputc('.', out);
}

static void tell_shading(FILE *out, const Film *film, const Frame *frame) {
  if (!clause(out, film, " It shades ", turned_gray(film, frame, SHADE_WHITE), " gray."))
    fputs(" It finds nothing white.", out);
}

static void tell_scan(FILE *out, const Film *film, const Frame *frame) {
  if (film->setting.workers)
    fprintf(out, "Worker %u scans %s, the newest in its deque,", frame->move.worker,
            name_of(film, frame->move.object));
  else
    fprintf(out, "The marker scans %s, the oldest gray object,", name_of(film, frame->move.object));
  fputs(" which turns black.", out);
  tell_shading(out, film, frame);
}

static void tell_collector(FILE *out, const Film *film, const Frame *frame) {
  const Barrier *barrier = film->setting.barrier;
  MoveKind kind = frame->move.kind;
  if (kind == MOVE_START && barrier->stacks == STACKS_AT_HANDSHAKE) {
    fputs("Marking starts. With this barrier, the stack's roots wait for a handshake.", out);
    return;
  }
  if (kind == MOVE_START)
    fputs("Marking starts, and the collector looks at the roots.", out);
  else if (kind == MOVE_HANDSHAKE)
    fprintf(out, "At a handshake, the collector reads the program's %s.",
            frame[-1].logged.count ? "log" : "stack");
  else if (kind == MOVE_PRECLEAN)
    fputs("The collector precleans: it scans the dirty cards again.", out);
  else if (barrier->stacks == STACKS_AT_START_AND_END)
    fprintf(out, "In the final pause, the collector scans the roots%s again.",
            barrier->rescan ? " and the dirty cards" : "");
  else
    fputs("In the final pause, the collector asks the program for any work that is left.", out);
  tell_shading(out, film, frame);
}

static void tell_sweep(FILE *out, const Film *film) {
  fputs("Nothing is gray, so the sweep frees whatever is white.", out);
  if (!clause(out, film, " The garbage is ", film->garbage, "."))
    fputs(" It finds no garbage.", out);
  clause(out, film, " It frees ", film->lost, ", which the program can still reach: lost.");
  clause(out, film, " It keeps ", film->floating, ", which nothing reaches: floating garbage.");
}

void narrate_sentence(FILE *out, const Film *film, const Frame *frame) {
  const Move *move = &frame->move;
  if (move->kind == MOVE_NONE)
    fputs("Before marking, every object is white: not yet known to be live.", out);
  else if (move->kind == MOVE_MUTATE)
    tell_store(out, film, frame);
  else if (move->kind == MOVE_SCAN)
    tell_scan(out, film, frame);
  else if (move->kind == MOVE_SWEEP)
    tell_sweep(out, film);
  else if (move->kind == MOVE_STEAL)
    fprintf(out, "Worker %u has no work, and steals %s, the oldest in the deque of worker %u.",
            move->worker, name_of(film, move->object), move->victim);
  else if (move->kind == MOVE_TAKE) {
    fprintf(out, "Worker %u has no work, and takes ", move->worker);
    clause(out, film, "", frame->deques[move->worker], " from the shared pool.");
  } else
    tell_collector(out, film, frame);
}

void narrate_promise(FILE *out, const Film *film, const Frame *) {
  static const char *const promises[] = {
      [INVARIANT_NONE] = "no invariant is kept; the weak one is checked",
      [INVARIANT_STRONG] = "strong invariant: no black object refers to a white one",
      [INVARIANT_WEAK] =
          "weak invariant: if black refers to white, a gray object still leads to it",
  };
  fputs(promises[film->setting.barrier->invariant], out);
}

void narrate_search(FILE *out, const Film *film, const Frame *) {
  if (film->states && film->lost.count)
    fprintf(out, "this order loses an object (found within %zu states)", film->states);
  else if (film->states)
    fprintf(out, "safe in every order: none loses an object (%zu states)", film->states);
}

static void write_line(FILE *out, const Film *film, const char *label, const Cast *cast) {
  fprintf(out, "%s: %s", label, cast->count ? "" : "none");
  write_names(out, film, cast, " ");
  fputc('\n', out);
}

void narrate_ending(FILE *out, const Film *film, const Frame *) {
  if (film->concurrent) {
    fprintf(out, "%s invariant: ",
            film->setting.barrier->invariant == INVARIANT_STRONG ? "strong" : "weak");
    if (film->first_breach)
      fprintf(out, "broken at step %zu\n", film->first_breach);
    else
      fputs("held at every step\n", out);
    write_line(out, film, "lost", &film->lost);
    write_line(out, film, "floating", &film->floating);
  }
  write_line(out, film, "reference counting would leak", &film->leaked);
  write_line(out, film, "garbage", &film->garbage);
}

char *narration_text(Narrator *narrator, const Film *film, const Frame *frame) {
  char *text = nullptr;
  size_t bytes;
  FILE *out = open_memstream(&text, &bytes);
  if (!out) return nullptr;
  narrator(out, film, frame);
  if (fclose(out) == 0) return text;
  free(text);
  return nullptr;
}

size_t text_width(const char *text) {
  static locale_t utf8;
  if (!utf8) utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t before = uselocale(utf8);
  size_t width = 0;
  wchar_t character;
  for (int bytes; (bytes = mbtowc(&character, text, strnlen(text, MB_LEN_MAX))) > 0; text += bytes)
    width += MAX(wcwidth(character), 0);
  uselocale(before);
  return width;
}
