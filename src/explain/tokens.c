#include "explain/tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "graph/label.h"

static const struct {
  const char *text;
  TokenKind kind;
} signs[] = {
    {"->", TOKEN_ARROW},       {"-->", TOKEN_ARROW},   {"→", TOKEN_ARROW}, {"<->", TOKEN_BOTH_WAYS},
    {"<-->", TOKEN_BOTH_WAYS}, {"↔", TOKEN_BOTH_WAYS}, {",", TOKEN_COMMA}, {";", TOKEN_END},
    {"\r\n", TOKEN_END},       {"\n", TOKEN_END},      {"\r", TOKEN_END},
};

static size_t match(const char *at, const char *text) {
  return strncmp(at, text, strlen(text)) == 0 ? strlen(text) : 0;
}

static size_t sign_bytes(const char *at, TokenKind *kind) {
  for (size_t i = 0; i < COUNT_OF(signs); i++)
    if (match(at, signs[i].text)) {
      *kind = signs[i].kind;
      return strlen(signs[i].text);
    }
  return 0;
}

/* Spaces, tabs, no-break spaces and byte-order marks. */
static size_t blank_bytes(const char *at) {
  return match(at, " ") + match(at, "\t") + match(at, "\xC2\xA0") + match(at, "\xEF\xBB\xBF");
}

static bool continues_word(const char *at) {
  TokenKind kind;
  if (!*at || blank_bytes(at) || sign_bytes(at, &kind)) return false;
  unsigned char byte = *at == '-' ? at[1] : *at;
  return isalnum(byte) || byte >= 0x80 || (byte && strchr("_.$'", byte));
}

static void advance(Tokens *tokens, size_t bytes) {
  for (; bytes > 0; bytes--) tokens->column += (*tokens->next++ & 0xC0) != 0x80;
}

static bool take_name(Tokens *tokens, size_t bytes, Token *token, Error *error) {
  if (bytes > STORY_NAME_BYTES)
    return error_set(error, "a name has at most %d bytes", STORY_NAME_BYTES);
  memcpy(token->text, tokens->next, bytes);
  advance(tokens, bytes);
  return strcmp(printable_text(token->text, SIZE_MAX).text, token->text) == 0 ||
         error_set(error, "this name has a control character, or is not UTF-8; save it as UTF-8");
}

static bool take_quoted(Tokens *tokens, Token *token, Error *error) {
  advance(tokens, 1);
  size_t bytes = strcspn(tokens->next, "\"\r\n");
  if (tokens->next[bytes] != '"') return error_set(error, "this quote is not closed");
  token->kind = TOKEN_QUOTED;
  if (!take_name(tokens, bytes, token, error)) return false;
  advance(tokens, 1);
  return true;
}

bool tokens_next(Tokens *tokens, Token *token, Error *error) {
  for (size_t bytes; (bytes = blank_bytes(tokens->next));) advance(tokens, bytes);
  *token = (Token){TOKEN_END, tokens->line, tokens->column};
  if (*tokens->next == '#' || match(tokens->next, "//"))
    advance(tokens, strcspn(tokens->next, "\r\n"));
  if (tokens->next == tokens->end) return true;
  char first = *tokens->next;
  if (first == '"') return take_quoted(tokens, token, error);

  size_t bytes = sign_bytes(tokens->next, &token->kind);
  if (first == '\r' || first == '\n') {
    *tokens = (Tokens){tokens->next + bytes, tokens->end, tokens->line + 1, 1};
    return true;
  }
  if (bytes > 0) return take_name(tokens, bytes, token, error);
  while (continues_word(tokens->next + bytes)) bytes++;
  token->kind = TOKEN_WORD;
  if (bytes > 0) return take_name(tokens, bytes, token, error);
  if (!isprint((unsigned char)first))
    return error_set(error, "a control character; save the story as plain UTF-8 text");
  return error_set(error,
                   "unexpected '%c'; write a reference as A -> B, an odd name in double quotes, "
                   "and a comment after #",
                   first);
}

bool token_is(const Token *token, const char *word) {
  return token->kind == TOKEN_WORD && strcasecmp(token->text, word) == 0;
}
