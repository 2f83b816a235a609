#include "syntax/parse_expression.h"

static node *parse_unary(lexer *l);

/* name = NAME ("{" expression "}")?, with no space before the brace */
node *parse_name(lexer *l) {
  const token word = lexer_expect_kind(l, TOKEN_NAME, "a name");
  node *name = node_new(l->owner, NODE_NAME, word.where, word.text);
  if (l->now.touches && lexer_accept(l, "{")) {
    node_add(l->owner, name, parse_expression(l));
    if (!lexer_accept(l, "}")) lexer_refuse(l, "'}' (a block needs a space before its brace)");
  }
  return name;
}

static node *finish_range(lexer *l, place where, const char *variable) {
  node *range = node_add(l->owner, node_new(l->owner, NODE_RANGE, where, variable), parse_expression(l));
  lexer_expect(l, "..");
  return node_add(l->owner, range, parse_expression(l));
}

node *parse_range(lexer *l) {
  const token variable = lexer_expect_kind(l, TOKEN_NAME, "a name");
  lexer_expect(l, "in");
  return finish_range(l, variable.where, variable.text);
}

node *parse_items(lexer *l, const char *close) {
  node *list = node_new(l->owner, NODE_LIST, l->now.where, NULL);
  while (!lexer_sees(l, close)) {
    node *item = parse_expression(l);
    if (node_bare_name(item) != NULL && lexer_accept(l, "in"))
      item = finish_range(l, item->where, node_bare_name(item));
    node_add(l->owner, list, item);
    if (!lexer_accept(l, ",")) break;
  }
  lexer_expect(l, close);
  return list;
}

/* access = name ("(" items)? ("[" items)? */
node *parse_access(lexer *l) {
  node *access = node_new(l->owner, NODE_ACCESS, l->now.where, NULL);
  node_add(l->owner, access, parse_name(l));
  node_add(l->owner, access, lexer_accept(l, "(") ? parse_items(l, ")") : NULL);
  return node_add(l->owner, access, lexer_accept(l, "[") ? parse_items(l, "]") : NULL);
}

/* primary = NUMBER | "(" expression ")" | access | ("sum" | "max" | "min") "[" items "(" expression ")" */
static node *parse_primary(lexer *l) {
  if (l->now.kind == TOKEN_NUMBER) {
    const token t = lexer_take(l);
    node *number = node_new(l->owner, NODE_NUMBER, t.where, t.text);
    number->number = t.number;
    return number;
  }
  if (lexer_accept(l, "(")) {
    node *inner = parse_expression(l);
    lexer_expect(l, ")");
    return inner;
  }
  if (l->now.kind != TOKEN_NAME) lexer_refuse(l, "an expression");
  node *access = parse_access(l);
  const node *name = child(access, ACCESS_NAME);
  const bool reduces = node_is(name, "sum") || node_is(name, "max") || node_is(name, "min");
  if (!reduces || child(access, ACCESS_SUBSCRIPTS) == NULL || !lexer_accept(l, "(")) return access;
  node *reduction = node_new(l->owner, NODE_REDUCTION, access->where, name->text);
  node_add(l->owner, reduction, access->children.at[ACCESS_SUBSCRIPTS]);
  node_add(l->owner, reduction, parse_expression(l));
  lexer_expect(l, ")");
  return reduction;
}

static node *finish_binary(lexer *l, token symbol, node *left, node *right) {
  return node_add(l->owner, node_add(l->owner, node_new(l->owner, NODE_BINARY, symbol.where, symbol.text), left),
                  right);
}

/* unary = ("-" | "!") unary | primary ("^" unary)? */
static node *parse_unary(lexer *l) {
  descend(l->owner, l->now.where);
  node *result = NULL;
  if (lexer_sees(l, "-") || lexer_sees(l, "!")) {
    const token symbol = lexer_take(l);
    result = node_add(l->owner, node_new(l->owner, NODE_UNARY, symbol.where, symbol.text), parse_unary(l));
  } else {
    result = parse_primary(l);
    if (lexer_sees(l, "^")) {
      const token symbol = lexer_take(l);
      result = finish_binary(l, symbol, result, parse_unary(l));
    }
  }
  ascend(l->owner);
  return result;
}

static int precedence(const lexer *l) {
  static const struct {
    const char *symbol;
    int level;
  } operators[] = {{"||", 1}, {"&&", 2}, {"==", 3}, {"!=", 3}, {"<", 3}, {">", 3}, {"<=", 3},
                   {">=", 3}, {"+", 4},  {"-", 4},  {"*", 5},  {"/", 5}, {"%", 5}};
  for (size_t i = 0; i < sizeof operators / sizeof operators[0]; i++) {
    if (lexer_sees(l, operators[i].symbol)) return operators[i].level;
  }
  return 0;
}

/* binary = unary (OPERATOR unary)*, by precedence and from the left */
static node *parse_binary(lexer *l, int lowest) {
  node *left = parse_unary(l);
  for (int level = precedence(l); level >= lowest; level = precedence(l)) {
    const token symbol = lexer_take(l);
    left = finish_binary(l, symbol, left, parse_binary(l, level + 1));
  }
  return left;
}

/* expression = binary ("?" expression ":" expression)? */
node *parse_expression(lexer *l) {
  node *condition = parse_binary(l, 1);
  if (!lexer_sees(l, "?")) return condition;
  descend(l->owner, l->now.where);
  node *choice = node_add(l->owner, node_new(l->owner, NODE_CHOICE, lexer_take(l).where, NULL), condition);
  node_add(l->owner, choice, parse_expression(l));
  lexer_expect(l, ":");
  node_add(l->owner, choice, parse_expression(l));
  ascend(l->owner);
  return choice;
}
