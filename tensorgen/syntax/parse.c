#include "syntax/parse.h"

#include "syntax/parse_expression.h"

static node *parse_statement(lexer *l);

static void add(lexer *l, node *parent, node *added) { node_add(l->owner, parent, added); }

static void take_name(lexer *l, node *n) {
  const token name = lexer_expect_kind(l, TOKEN_NAME, "a name");
  n->text = name.text;
  n->where = name.where;
}

static void take_value(lexer *l, node *n) {
  lexer_expect(l, "=");
  add(l, n, parse_expression(l));
  lexer_expect(l, ";");
}

/* block = "{" statement* "}" */
static node *parse_block(lexer *l) {
  node *block = node_new(l->owner, NODE_BLOCK, l->now.where, NULL);
  descend(l->owner, l->now.where);
  lexer_expect(l, "{");
  while (!lexer_accept(l, "}")) {
    if (l->now.kind == TOKEN_END) refuse(l->owner, block->where, "this brace is never closed");
    add(l, block, parse_statement(l));
  }
  ascend(l->owner);
  return block;
}

/* A list of one or more things, with commas between. */
static node *parse_several(lexer *l, node *(*parse_one)(lexer *)) {
  node *list = node_new(l->owner, NODE_LIST, l->now.where, NULL);
  do add(l, list, parse_one(l));
  while (lexer_accept(l, ","));
  return list;
}

/* "include" STRING ";" */
static void parse_include(lexer *l, node *n) {
  n->where = l->now.where;
  n->text = lexer_expect_kind(l, TOKEN_STRING, "a file name in quotes").text;
  lexer_expect(l, ";");
}

/* "param" NAME "=" expression ";" */
static void parse_param(lexer *l, node *n) {
  take_name(l, n);
  take_value(l, n);
}

/* "def" NAME ("(" items)? "=" expression ";" */
static void parse_def(lexer *l, node *n) {
  take_name(l, n);
  add(l, n, lexer_accept(l, "(") ? parse_items(l, ")") : NULL);
  take_value(l, n);
}

/* "require" expression "," STRING ";" */
static void parse_require(lexer *l, node *n) {
  add(l, n, parse_expression(l));
  lexer_expect(l, ",");
  n->text = lexer_expect_kind(l, TOKEN_STRING, "a message in quotes").text;
  lexer_expect(l, ";");
}

/* "const" access (block | "=" ("{" items | "file" STRING | expression) ";") */
static void parse_const(lexer *l, node *n) {
  add(l, n, parse_access(l));
  if (lexer_sees(l, "{")) {
    add(l, n, parse_block(l));
    return;
  }
  lexer_expect(l, "=");
  if (lexer_accept(l, "file")) {
    const token path = lexer_expect_kind(l, TOKEN_STRING, "a file name in quotes");
    add(l, n, node_new(l->owner, NODE_STRING, path.where, path.text));
  } else {
    add(l, n, lexer_accept(l, "{") ? parse_items(l, "}") : parse_expression(l));
  }
  lexer_expect(l, ";");
}

/* STORAGE declarator ("," declarator)* ";", where declarator = access ("padded" | "interleaved" | "like" name)? */
static void parse_declare(lexer *l, node *n) {
  do {
    node *one = node_new(l->owner, NODE_DECLARATOR, l->now.where, NULL);
    add(l, one, parse_access(l));
    if (lexer_sees(l, "padded") || lexer_sees(l, "interleaved") || lexer_sees(l, "like"))
      one->text = lexer_take(l).text;
    if (node_is(one, "like")) add(l, one, parse_name(l));
    add(l, n, one);
  } while (lexer_accept(l, ","));
  lexer_expect(l, ";");
}

/* "module" NAME block */
static void parse_module(lexer *l, node *n) {
  take_name(l, n);
  add(l, n, parse_block(l));
}

/* "proc" NAME "(" items block */
static void parse_proc(lexer *l, node *n) {
  take_name(l, n);
  lexer_expect(l, "(");
  add(l, n, parse_items(l, ")"));
  add(l, n, parse_block(l));
}

/* descriptor = (MODE names ("via" names)? | NAME) ("if" expression)? */
static node *parse_descriptor(lexer *l) {
  const token mode = lexer_expect_kind(l, TOKEN_NAME, "read, write, readwrite, increment, min or max");
  node *descriptor = node_new(l->owner, NODE_DESCRIPTOR, mode.where, mode.text);
  const bool is_group = lexer_sees(l, ";") || lexer_sees(l, ")") || lexer_sees(l, "if");
  if (!is_group) add(l, descriptor, parse_several(l, parse_name));
  if (!is_group && lexer_accept(l, "via")) add(l, descriptor, parse_several(l, parse_name));
  if (!lexer_accept(l, "if")) return descriptor;
  node *conditional = node_new(l->owner, NODE_IF, mode.where, NULL);
  add(l, conditional, parse_expression(l));
  add(l, conditional, descriptor);
  return conditional;
}

/* descriptors = "(" descriptor (";" descriptor)* ")" */
static node *parse_descriptors(lexer *l) {
  node *descriptors = node_new(l->owner, NODE_LIST, l->now.where, NULL);
  lexer_expect(l, "(");
  do {
    add(l, descriptors, parse_descriptor(l));
  } while (lexer_accept(l, ";"));
  lexer_expect(l, ")");
  return descriptors;
}

/* "kernel" name descriptors block */
static void parse_kernel(lexer *l, node *n) {
  add(l, n, parse_name(l));
  add(l, n, parse_descriptors(l));
  add(l, n, parse_block(l));
}

/* "adjoint" name descriptors "of" (name ";" | kernel) */
static void parse_adjoint(lexer *l, node *n) {
  add(l, n, parse_name(l));
  add(l, n, parse_descriptors(l));
  lexer_expect(l, "of");
  if (lexer_sees(l, "kernel")) {
    node *primal = node_new(l->owner, NODE_KERNEL, lexer_take(l).where, NULL);
    parse_kernel(l, primal);
    add(l, n, primal);
    return;
  }
  add(l, n, parse_name(l));
  lexer_expect(l, ";");
}

/* "group" NAME descriptors ";" */
static void parse_group(lexer *l, node *n) {
  take_name(l, n);
  add(l, n, parse_descriptors(l));
  lexer_expect(l, ";");
}

/* Two words are not reserved: a tensor or a proc may have them as its name. */
static bool sees_statement(const lexer *l, const char *keyword, node_kind kind) {
  if (!lexer_sees(l, keyword)) return false;
  if (kind != NODE_ADJOINT && kind != NODE_GROUP) return true;
  lexer ahead = *l;
  lexer_take(&ahead);
  return ahead.now.kind == TOKEN_NAME;
}

/* "for" range ("," range)* block */
static void parse_for(lexer *l, node *n) {
  add(l, n, parse_several(l, parse_range));
  add(l, n, parse_block(l));
}

/* "if" expression block ("else" block)? */
static void parse_if(lexer *l, node *n) {
  add(l, n, parse_expression(l));
  add(l, n, parse_block(l));
  if (lexer_accept(l, "else")) add(l, n, parse_block(l));
}

/* "when" name block */
static void parse_when(lexer *l, node *n) {
  add(l, n, parse_name(l));
  add(l, n, parse_block(l));
}

/* "each" NAME "in" name block */
static void parse_each(lexer *l, node *n) {
  take_name(l, n);
  lexer_expect(l, "in");
  parse_when(l, n);
}

/* "alias" name "=" access ";" */
static void parse_alias(lexer *l, node *n) {
  add(l, n, parse_name(l));
  take_value(l, n);
}

/* "let" access "=" expression ";" */
static void parse_let(lexer *l, node *n) {
  add(l, n, parse_access(l));
  take_value(l, n);
}

/* (access | "[" items) ("=" | "+=" | "-=") expression ";" | access ("min" | "max") "=" expression ";" | access ";" */
static node *parse_assignment(lexer *l) {
  const bool entry = lexer_sees(l, "[");
  if (!entry && l->now.kind != TOKEN_NAME) lexer_refuse(l, "a statement");
  node *n = node_new(l->owner, entry ? NODE_ENTRY : NODE_ASSIGN, l->now.where, NULL);
  add(l, n, lexer_accept(l, "[") ? parse_items(l, "]") : parse_access(l));
  if (!entry && child(child(n, 0), ACCESS_ARGUMENTS) != NULL && lexer_accept(l, ";")) {
    n->kind = NODE_CALL;
    return n;
  }
  if (!entry && (lexer_sees(l, "min") || lexer_sees(l, "max"))) {
    n->text = lexer_take(l).text;
    take_value(l, n);
    return n;
  }
  if (!lexer_sees(l, "=") && !lexer_sees(l, "+=") && !lexer_sees(l, "-=")) lexer_refuse(l, "'=', '+=' or '-='");
  n->text = lexer_take(l).text;
  add(l, n, parse_expression(l));
  lexer_expect(l, ";");
  return n;
}

static node *parse_statement(lexer *l) {
  static const struct {
    const char *keyword;
    node_kind kind;
    void (*parse)(lexer *l, node *n);
  } statements[] = {
      {"include", NODE_INCLUDE, parse_include},
      {"param", NODE_PARAM, parse_param},
      {"def", NODE_DEF, parse_def},
      {"require", NODE_REQUIRE, parse_require},
      {"const", NODE_CONST, parse_const},
      {"batched", NODE_DECLARE, parse_declare},
      {"shared", NODE_DECLARE, parse_declare},
      {"pool", NODE_DECLARE, parse_declare},
      {"map", NODE_DECLARE, parse_declare},
      {"list", NODE_DECLARE, parse_declare},
      {"local", NODE_DECLARE, parse_declare},
      {"module", NODE_MODULE, parse_module},
      {"proc", NODE_PROC, parse_proc},
      {"kernel", NODE_KERNEL, parse_kernel},
      {"adjoint", NODE_ADJOINT, parse_adjoint},
      {"group", NODE_GROUP, parse_group},
      {"for", NODE_FOR, parse_for},
      {"if", NODE_IF, parse_if},
      {"when", NODE_WHEN, parse_when},
      {"each", NODE_EACH, parse_each},
      {"alias", NODE_ALIAS, parse_alias},
      {"let", NODE_LET, parse_let},
  };
  for (size_t i = 0; i < sizeof statements / sizeof statements[0]; i++) {
    if (!sees_statement(l, statements[i].keyword, statements[i].kind)) continue;
    const token keyword = lexer_take(l);
    node *n = node_new(l->owner, statements[i].kind, keyword.where, NULL);
    if (n->kind == NODE_DECLARE) n->text = keyword.text;
    statements[i].parse(l, n);
    return n;
  }
  return parse_assignment(l);
}

const node *parse_file(context *c, const source *file) {
  lexer l = lexer_start(c, file);
  node *block = node_new(c, NODE_BLOCK, l.now.where, NULL);
  while (l.now.kind != TOKEN_END) add(&l, block, parse_statement(&l));
  return block;
}
