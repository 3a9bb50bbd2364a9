/* The words and arrows of a story's text. */
#pragma once

#include "explain/story.h"

typedef enum {
  TOKEN_WORD,
  TOKEN_QUOTED,
  TOKEN_ARROW,
  TOKEN_BOTH_WAYS,
  TOKEN_COMMA,
  TOKEN_END, /* of a statement, or of the text */
} TokenKind;

typedef struct {
  TokenKind kind;
  unsigned line, column; /* from 1, in characters */
  char text[STORY_NAME_BYTES + 1];
} Token;

typedef struct {
  const char *next, *end; /* a zero byte follows the text */
  unsigned line, column;
} Tokens;

/* On failure, the token has the position of the fault. */
bool tokens_next(Tokens *tokens, Token *token, Error *error);

/* Whether the token is this word, unquoted and in any letter case. */
bool token_is(const Token *token, const char *word);
