/* A recursive descent that writes Lua as it goes. Every value is a float: a comparison gives 1 or 0.
 *
 *   statement  = "return" either ";" | "if" either block ["else" (block | if)] | NAME "=" either ";"
 *   either     = both {"||" both}              both    = comparison {"&&" comparison}
 *   comparison = sum [("<" | ...) sum]         sum     = operand {("+" | "-" | "*" | "/" | "^") operand}
 *   operand    = {"+" | "-"} (NUMBER | NAME | NAME "(" either {"," either} ")" | "(" either ")")
 *
 * Lua gives the operators of a sum their usual precedence. */
#include "formulas/formula.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "formulas/functions.h"
#include "text/nearest.h"
#include "text/text.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 30, MOST_VARIABLES = 150, NAME_SIZE = 64 };

typedef struct parser {
  const char *at;
  int depth;
  char *lua; /* NULL once memory has run out. */
  int64_t length, capacity;
  int variable_count; /* The inputs come first. Variable i is the argument v<i> in Lua. */
  char variables[MOST_VARIABLES][NAME_SIZE];
  error *err;
} parser;

static void insert(parser *p, int64_t at, const char *text) {
  const int64_t more = (int64_t)strlen(text);
  char *grown = p->lua != NULL ? alloc_grow(p->lua, &p->capacity, p->length + more + 1, 1) : NULL;
  if (grown == NULL) free(p->lua);
  p->lua = grown;
  if (grown == NULL) return;
  memmove(grown + at + more, grown + at, (size_t)(p->length - at + 1));
  for (int64_t i = 0; i < more; i++) grown[at + i] = text[i];
  p->length += more;
}

static void emit(parser *p, const char *text) { insert(p, p->length, text); }

static size_t name_length(const char *at) {
  size_t length = 0;
  while (isalpha((unsigned char)at[length]) || at[length] == '_' || (length > 0 && isdigit((unsigned char)at[length])))
    length++;
  return length;
}

static bool take(parser *p, const char *token) {
  p->at += strspn(p->at, " \t\r\n");
  const size_t length = strlen(token);
  if (strncmp(p->at, token, length) != 0 || (name_length(token) > 0 && name_length(p->at) != length)) return false;
  p->at += length;
  return true;
}

static status refuse_rest(const parser *p, const char *wanted) {
  int length = min_int((int)strcspn(p->at, "\n"), 20);
  while (text_continues_letter(p->at[length])) length++;
  if (length == 0) return fail(p->err, BAD_INPUT, "it ends where %s must follow", wanted);
  return fail(p->err, BAD_INPUT, "found '%.*s' in place of %s", length, p->at, wanted);
}

static status expect(parser *p, const char *token) {
  char quoted[8];
  snprintf(quoted, sizeof quoted, "'%s'", token);
  return take(p, token) ? OK : refuse_rest(p, quoted);
}

static status take_name(parser *p, char name[NAME_SIZE]) {
  const size_t length = name_length(p->at);
  if (length >= NAME_SIZE) return fail(p->err, BAD_INPUT, "a name has over %d letters", NAME_SIZE - 1);
  snprintf(name, NAME_SIZE, "%.*s", (int)length, p->at);
  p->at += length;
  return OK;
}

static int find_variable(const parser *p, const char *name) {
  int i = 0;
  while (i < p->variable_count && strcmp(p->variables[i], name) != 0) i++;
  return i;
}

static void insert_variable(parser *p, int64_t at, int index, const char *after) {
  char text[32];
  snprintf(text, sizeof text, "v%d%s", index, after);
  insert(p, at, text);
}

static status number(parser *p) {
  static const char digits[] = "0123456789";
  const char *end = p->at + strspn(p->at, digits);
  const char *whole_end = end;
  if (*end == '.') end += 1 + strspn(end + 1, digits);
  if (*end == 'e' || *end == 'E') {
    const char *exponent = end + 1 + (end[1] == '+' || end[1] == '-');
    if (isdigit((unsigned char)*exponent)) end = exponent + strspn(exponent, digits);
  }
  char text[NAME_SIZE] = "";
  text_append(text, sizeof text, "%.*s%s", (int)(end - p->at), p->at, end == whole_end ? ".0" : "");
  if (end - p->at > NAME_SIZE - 3 || !text_number(text, &(double){0})) return refuse_rest(p, "a number");
  emit(p, text);
  p->at = end;
  return OK;
}

static status either(parser *p);

static status call(parser *p, const char *name) {
  nearest_word nearest = {.word = name};
  const math_function *f = math_functions;
  for (; f->name != NULL && strcmp(f->name, name) != 0; f++) nearest_offer(&nearest, f->name);
  if (f->name == NULL && nearest.best != NULL)
    return fail(p->err, BAD_INPUT, "there is no function '%s'; did you mean '%s'?", name, nearest.best);
  if (f->name == NULL) return fail(p->err, BAD_INPUT, "there is no function '%s'", name);
  emit(p, "math.");
  emit(p, name);
  int count = 0;
  do {
    emit(p, count++ == 0 ? "(" : ",");
    TRY(either(p));
  } while (take(p, ","));
  emit(p, ")");
  TRY(expect(p, ")"));
  if (f->arguments == TWO_OR_MORE ? count >= 2 : count == f->arguments) return OK;
  if (f->arguments == TWO_OR_MORE) return fail(p->err, BAD_INPUT, "%s takes 2 or more arguments", name);
  return fail(p->err, BAD_INPUT, "%s takes %d argument%s", name, f->arguments, f->arguments > 1 ? "s" : "");
}

static status named(parser *p) {
  char name[NAME_SIZE], known[200] = "";
  TRY(take_name(p, name));
  if (take(p, "(")) return call(p, name);
  const int index = find_variable(p, name);
  if (index < p->variable_count) {
    insert_variable(p, p->length, index, "");
    return OK;
  }
  emit(p, "math.pi");
  if (strcmp(name, "pi") == 0) return OK;
  for (int i = 0; i < p->variable_count; i++) text_append(known, sizeof known, "%s, ", p->variables[i]);
  return fail(p->err, BAD_INPUT, "'%s' is not known; the names are %sand pi", name, known);
}

static status operand(parser *p) {
  bool negative = false;
  for (;;) {
    if (take(p, "-")) {
      negative = !negative;
    } else if (!take(p, "+")) {
      break;
    }
  }
  if (negative) emit(p, " -");
  if (isdigit((unsigned char)p->at[p->at[0] == '.'])) return number(p);
  if (name_length(p->at) > 0) return named(p);
  if (!take(p, "(")) return refuse_rest(p, "a number, a name or '('");
  emit(p, "(");
  TRY(either(p));
  emit(p, ")");
  return expect(p, ")");
}

/* The first of the tokens that comes next, or NULL. */
static const char *take_any(parser *p, const char *const *tokens) {
  while (*tokens != NULL && !take(p, *tokens)) tokens++;
  return *tokens;
}

static status sum(parser *p) {
  for (;;) {
    TRY(operand(p));
    if (take(p, "**")) return fail(p->err, BAD_INPUT, "write a power with ^, as x^2");
    const char *sign = take_any(p, (const char *const[]){"+", "-", "*", "/", "^", NULL});
    if (sign == NULL) return OK;
    emit(p, sign);
  }
}

static status comparison(parser *p) {
  static const char *const signs[] = {"<=", ">=", "==", "!=", "<", ">", NULL};
  const int64_t start = p->length;
  TRY(sum(p));
  const char *sign = take_any(p, signs);
  if (sign == NULL) return OK;
  insert(p, start, "(");
  emit(p, sign[0] == '!' ? "~=" : sign);
  TRY(sum(p));
  emit(p, " and 1.0 or 0.0)");
  if (take_any(p, signs) == NULL) return OK;
  return fail(p->err, BAD_INPUT, "comparisons cannot be chained; write a < x && x < b");
}

static status logic(parser *p, status (*part)(parser *p), const char *sign, const char *lua) {
  const int64_t start = p->length;
  TRY(part(p));
  if (!take(p, sign)) return OK;
  insert(p, start, "((");
  do {
    emit(p, lua);
    TRY(part(p));
  } while (take(p, sign));
  emit(p, " ~= 0) and 1.0 or 0.0)");
  return OK;
}

static status both(parser *p) { return logic(p, comparison, "&&", " ~= 0 and "); }

static status descend(parser *p) {
  return ++p->depth <= MOST_DEPTH ? OK : fail(p->err, BAD_INPUT, "it is nested over %d levels deep", MOST_DEPTH);
}

static status either(parser *p) {
  TRY(descend(p));
  TRY(logic(p, both, "||", " ~= 0 or "));
  p->depth--;
  return OK;
}

static status statements(parser *p);

static status block(parser *p) {
  TRY(expect(p, "{"));
  TRY(descend(p));
  TRY(statements(p));
  p->depth--;
  return expect(p, "}");
}

static status branches(parser *p) {
  emit(p, " if ");
  for (;;) {
    TRY(either(p));
    emit(p, " ~= 0 then ");
    TRY(block(p));
    if (!take(p, "else")) break;
    const bool goes_on = take(p, "if");
    emit(p, goes_on ? " elseif " : " else ");
    if (goes_on) continue;
    TRY(block(p));
    break;
  }
  emit(p, " end ");
  return OK;
}

static status assignment(parser *p) {
  char name[NAME_SIZE];
  if (name_length(p->at) == 0) return refuse_rest(p, "an assignment, 'if' or 'return'");
  TRY(take_name(p, name));
  TRY(expect(p, "="));
  const int64_t start = p->length;
  TRY(either(p));
  emit(p, ";");
  const int index = find_variable(p, name);
  if (index == MOST_VARIABLES) return fail(p->err, BAD_INPUT, "it has over %d variables", MOST_VARIABLES);
  if (index == p->variable_count) memcpy(p->variables[p->variable_count++], name, NAME_SIZE);
  insert_variable(p, start, index, "=");
  return expect(p, ";");
}

static status result(parser *p) {
  emit(p, " do return ");
  TRY(either(p));
  emit(p, " end ");
  return OK;
}

static status statements(parser *p) {
  for (;;) {
    if (take(p, "if")) {
      TRY(branches(p));
    } else if (take(p, "return")) {
      TRY(result(p));
      TRY(expect(p, ";"));
    } else if (*p->at == '\0' || *p->at == '}') {
      return OK;
    } else if (!take(p, ";")) {
      TRY(assignment(p));
    }
  }
}

static status translate(parser *p, const name_list *inputs, status (*whole)(parser *p)) {
  for (int i = 0; i < inputs->count; i++)
    text_append(p->variables[p->variable_count++], NAME_SIZE, "%s", inputs->names[i]);
  TRY(whole(p));
  if (*p->at != '\0') return refuse_rest(p, whole == result ? "an operator, such as *" : "a statement");
  emit(p, " end");
  insert(p, 0, ")");
  for (int i = p->variable_count - 1; i >= 0; i--) insert_variable(p, 0, i, i + 1 < p->variable_count ? "," : "");
  insert(p, 0, "local math=math function f(");
  return p->lua != NULL ? OK : fail_memory(p->err);
}

static status compile(const char *text, const name_list *inputs, status (*whole)(parser *p), script **out, error *err) {
  parser p = {.at = text, .lua = alloc_array(1, 1), .capacity = 1, .err = err};
  *out = NULL;
  status st = translate(&p, inputs, whole);
  if (st == OK) st = script_create_pure(p.lua, inputs, out, err);
  free(p.lua);
  return st;
}

status formula_compile(const char *text, script **out, error *err) {
  return compile(text, &(name_list){3, {"x", "y", "z"}}, result, out, err);
}

status formula_compile_body(const char *text, const name_list *inputs, script **out, error *err) {
  return compile(text, inputs, statements, out, err);
}
