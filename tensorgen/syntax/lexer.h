/* Cuts a source into tokens, and lets the parser walk over them. */
#pragma once

#include "support/context.h"

typedef enum token_kind { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } token_kind;

typedef struct token {
  token_kind kind;
  const char *text; /* A string's is without its quotes. */
  double number;
  place where;
  bool touches; /* No space parts it from the token before. */
} token;

typedef struct lexer {
  context *owner;
  token now;
  place previous_end;
  int next;
} lexer;

lexer lexer_start(context *c, const source *file);
token lexer_take(lexer *l);

/* These match a symbol or a word. */
bool lexer_sees(const lexer *l, const char *word);
bool lexer_accept(lexer *l, const char *word);
void lexer_expect(lexer *l, const char *word);

token lexer_expect_kind(lexer *l, token_kind kind, const char *what);
_Noreturn void lexer_refuse(const lexer *l, const char *expected);
