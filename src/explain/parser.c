#include "explain/parser.h"

#include "explain/tokens.h"

typedef struct {
  Story *story;
  Tokens tokens;
  Token token; /* the next to be used; after a failure, where it lies */
  Error *error;
} Parser;

static bool advance(Parser *parser) {
  return tokens_next(&parser->tokens, &parser->token, parser->error);
}

static bool expected(Parser *parser, const char *what) {
  if (parser->token.kind == TOKEN_END)
    return error_set(parser->error, "expected %s before the end of the statement", what);
  return error_set(parser->error, "expected %s, not '%s'", what, parser->token.text);
}

static bool fail_at(Parser *parser, const Token *token) {
  parser->token = *token;
  return false;
}

static bool is_name(const Token *token) {
  return token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED;
}

static bool is_arrow(const Token *token) {
  return token->kind == TOKEN_ARROW || token->kind == TOKEN_BOTH_WAYS;
}

/* What a name may stand for, besides an object that is known. */
enum { MAY_BE_ROOT = 1, MAY_BE_NULL = 2, MAY_BE_NEW = 4, MUST_BE_NEW = 8 };

static bool parse_name(Parser *parser, unsigned allowed, Actor *actor) {
  const Token *token = &parser->token;
  Error *error = parser->error;
  if (!is_name(token)) return expected(parser, "a name");
  *actor = story_find(parser->story, token->text);
  if (token_is(token, "root") || token_is(token, "roots")) {
    if (!(allowed & MAY_BE_ROOT)) return error_set(error, "root can only come before an arrow");
    *actor = STORY_ROOT;
  } else if (token_is(token, "null")) {
    if (!(allowed & MAY_BE_NULL))
      return error_set(error, "null is not an object; remove a reference with `cut A -> B`");
    *actor = STORY_NULL;
  } else if (*actor != STORY_NULL) {
    if (allowed & MUST_BE_NEW) return error_set(error, "%s exists already", token->text);
  } else if (allowed & (MAY_BE_NEW | MUST_BE_NEW)) {
    if ((*actor = story_add_object(parser->story, token->text, error)) == STORY_NULL) return false;
  } else {
    return error_set(error, "no object is called %s; `new A -> %s` allocates one", token->text,
                     token->text);
  }
  return advance(parser);
}

static bool parse_names(Parser *parser, unsigned allowed, Cast *names) {
  for (names->count = 0;;) {
    Actor actor = STORY_NULL;
    if (names->count == STORY_MAX_OBJECTS)
      return error_set(parser->error,
                       "over %d objects in one list; `grayset inspect` describes a large workload",
                       STORY_MAX_OBJECTS);
    if (!parse_name(parser, allowed | MAY_BE_NEW, &actor)) return false;
    if (actor != STORY_NULL) cast_add(names, actor);
    if (parser->token.kind != TOKEN_COMMA) return true;
    if (!advance(parser)) return false;
  }
}

static bool link_all(Parser *parser, const Cast *sources, const Cast *targets) {
  for (unsigned i = 0; i < sources->count; i++)
    for (unsigned j = 0; j < targets->count; j++) {
      if (targets->actors[j] == STORY_ROOT)
        return error_set(parser->error, "nothing can refer to root");
      if (!story_add_link(parser->story, sources->actors[i], targets->actors[j], parser->error))
        return false;
    }
  return true;
}

static bool parse_graph(Parser *parser) {
  if (parser->story->step_count > 0)
    return error_set(parser->error,
                     "the graph comes before the first step; a step is scan, store, cut or new");
  Cast sources, targets;
  if (!parse_names(parser, MAY_BE_ROOT, &sources)) return false;
  for (; is_arrow(&parser->token); sources = targets) {
    Token arrow = parser->token;
    if (!advance(parser) || !parse_names(parser, MAY_BE_NULL, &targets)) return false;
    if (!link_all(parser, &sources, &targets) ||
        (arrow.kind == TOKEN_BOTH_WAYS && !link_all(parser, &targets, &sources)))
      return fail_at(parser, &arrow);
    if (targets.count != 1 && is_arrow(&parser->token))
      return error_set(parser->error,
                       "it is unclear where this arrow starts; after a list or null, begin a new "
                       "statement with a new line or ';'");
  }
  return parser->token.kind == TOKEN_END ||
         expected(parser, "'->' (a title or comment starts with #)");
}

static bool parse_store(Parser *parser, Step *step) {
  if (!parse_name(parser, MAY_BE_ROOT, &step->source)) return false;
  if (parser->token.kind != TOKEN_ARROW) return expected(parser, "'->'");
  if (!advance(parser)) return false;
  if (step->kind == STEP_CUT) return parse_name(parser, 0, &step->old);
  if (!parse_name(parser, step->kind == STEP_NEW ? MUST_BE_NEW : 0, &step->target)) return false;
  return !token_is(&parser->token, "over") ||
         (advance(parser) && parse_name(parser, 0, &step->old));
}

static bool parse_step(Parser *parser, StepKind kind) {
  Token verb = parser->token;
  Step step = {kind, STORY_NULL, STORY_NULL, STORY_NULL};
  if (!advance(parser)) return false;
  if (kind != STEP_SCAN && !parse_store(parser, &step)) return false;
  if (kind == STEP_SCAN && is_name(&parser->token) && !parse_name(parser, 0, &step.target))
    return false;
  if (parser->token.kind != TOKEN_END) return expected(parser, "the end of the step");
  return story_add_step(parser->story, step, parser->error) || fail_at(parser, &verb);
}

static bool parse_statement(Parser *parser) {
  static const struct {
    const char *word;
    StepKind kind;
  } verbs[] = {{"scan", STEP_SCAN},
               {"store", STEP_STORE},
               {"cut", STEP_CUT},
               {"delete", STEP_CUT},
               {"new", STEP_NEW}};
  if (parser->token.kind == TOKEN_END) return true;
  /* A verb is a name if an arrow follows it, as in `new -> old`. */
  Parser ahead = *parser;
  if (advance(&ahead) && (is_arrow(&ahead.token) || ahead.token.kind == TOKEN_COMMA))
    return parse_graph(parser);
  for (size_t i = 0; i < COUNT_OF(verbs); i++)
    if (token_is(&parser->token, verbs[i].word)) return parse_step(parser, verbs[i].kind);
  return parse_graph(parser);
}

bool story_parse(Story *story, const char *text, size_t bytes, Error *error) {
  size_t mark = bytes >= 3 && text[0] == '\xEF' && text[1] == '\xBB' && text[2] == '\xBF' ? 3 : 0;
  Parser parser = {story, {text + mark, text + bytes, 1, 1}, .error = error};
  while (parser.tokens.next < parser.tokens.end)
    if (!advance(&parser) || !parse_statement(&parser))
      return error_context(error, "line %u, column %u", parser.token.line, parser.token.column);
  return story->slot_counts[STORY_ROOT] > 0 ||
         error_set(error, "the story has no root; begin with a line such as `root -> A`");
}
