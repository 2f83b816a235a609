#include "syntax/lexer.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t digits(const char *p) { return strspn(p, "0123456789"); }

static size_t number_length(const char *start) {
  const char *p = start + digits(start);
  if (p[0] == '.' && p[1] != '.') p += 1 + digits(p + 1);
  if (*p == 'e' || *p == 'E') {
    const char *exponent = p + 1 + (p[1] == '+' || p[1] == '-');
    if (digits(exponent) > 0) p = exponent + digits(exponent);
  }
  return (size_t)(p - start);
}

static size_t symbol_length(const char *p) {
  static const char pairs[][3] = {"..", "+=", "-=", "==", "!=", "<=", ">=", "&&", "||"};
  for (size_t i = 0; i < sizeof pairs / sizeof pairs[0]; i++) {
    if (strncmp(p, pairs[i], 2) == 0) return 2;
  }
  return strchr("+-*/%^<>=!?:;,()[]{}", *p) != NULL;
}

static void scan(lexer *l) {
  const source *file = l->now.where.file;
  const char *start = file->text + l->next;
  const char *p = start;
  while (isspace((unsigned char)*p) || *p == '#') p += *p == '#' ? strcspn(p, "\r\n") : 1;
  token t = {.where = {file, (int)(p - file->text)}, .touches = p == start};
  size_t length = 0;
  if (isalpha((unsigned char)*p) || *p == '_') {
    t.kind = TOKEN_NAME;
    while (isalnum((unsigned char)p[length]) || p[length] == '_') length++;
  } else if (digits(p) > 0 || (*p == '.' && digits(p + 1) > 0)) {
    t.kind = TOKEN_NUMBER;
    length = number_length(p);
  } else if (*p == '"') {
    t.kind = TOKEN_STRING;
    length = 2 + strcspn(p + 1, "\"\r\n");
    if (p[length - 1] != '"') refuse(l->owner, t.where, "this string has no closing quote on its line");
  } else if (*p != '\0') {
    t.kind = TOKEN_SYMBOL;
    length = symbol_length(p);
    if (length == 0) refuse(l->owner, t.where, "this character has no meaning here; comments begin with #");
  }
  const int quote = t.kind == TOKEN_STRING;
  t.text = printed(l->owner, "%.*s", (int)length - 2 * quote, p + quote);
  if (t.kind == TOKEN_NUMBER) t.number = strtod(t.text, NULL);
  if (!isfinite(t.number)) refuse(l->owner, t.where, "this number is too large");
  l->previous_end = (place){file, l->next};
  l->next = t.where.offset + (int)length;
  l->now = t;
}

lexer lexer_start(context *c, const source *file) {
  lexer l = {.owner = c, .now.where.file = file};
  scan(&l);
  return l;
}

token lexer_take(lexer *l) {
  const token taken = l->now;
  scan(l);
  return taken;
}

bool lexer_sees(const lexer *l, const char *word) {
  return l->now.kind != TOKEN_STRING && strcmp(l->now.text, word) == 0;
}

bool lexer_accept(lexer *l, const char *word) {
  if (!lexer_sees(l, word)) return false;
  scan(l);
  return true;
}

void lexer_expect(lexer *l, const char *word) {
  if (lexer_accept(l, word)) return;
  if (strcmp(word, ";") == 0) refuse(l->owner, l->previous_end, "expected ';' here");
  lexer_refuse(l, printed(l->owner, "'%s'", word));
}

token lexer_expect_kind(lexer *l, token_kind kind, const char *what) {
  if (l->now.kind != kind) lexer_refuse(l, what);
  return lexer_take(l);
}

void lexer_refuse(const lexer *l, const char *expected) {
  if (l->now.kind == TOKEN_END) refuse(l->owner, l->previous_end, "expected %s, but the file ends", expected);
  refuse(l->owner, l->now.where, "expected %s, not '%.40s'", expected, l->now.text);
}
