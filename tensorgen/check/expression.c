/* Resolves an expression, and folds the parts of it that are numbers. */
#include "check/expression.h"

static term *term_new(statement *st, term_kind kind, place where) {
  term *t = NEW(st->k->c, term, 1);
  *t = (term){.kind = kind, .where = where, .scale = 1};
  return t;
}

static term *number(statement *st, place where, double value) {
  term *t = term_new(st, TERM_PRODUCT, where);
  t->scale = value;
  return t;
}

static bool is_number(const term *t) { return t->kind == TERM_PRODUCT && t->parts.count == 0; }

/* A sum takes in the terms of a sum, and a product the factors of a product. */
static term *add_part(statement *st, term *whole, term *part) {
  whole->indices |= part->indices;
  if (part->kind == whole->kind && (whole->kind == TERM_SUM || whole->kind == TERM_PRODUCT)) {
    whole->scale = require_finite(st->k->c, whole->where, whole->scale * part->scale);
    for (int i = 0; i < part->parts.count; i++) PUSH(st->k->c, whole->parts, part->parts.at[i]);
  } else {
    PUSH(st->k->c, whole->parts, part);
  }
  return whole;
}

static term *join(statement *st, term_kind kind, place where, term *a, term *b) {
  return add_part(st, add_part(st, term_new(st, kind, where), a), b);
}

static term *scaled(statement *st, double factor, term *t) { return add_part(st, number(st, t->where, factor), t); }

term *term_negated(statement *st, term *t) {
  if (t->kind != TERM_SUM) return scaled(st, -1, t);
  for (int i = 0; i < t->parts.count; i++) t->parts.at[i] = term_negated(st, t->parts.at[i]);
  return t;
}

/* `b` is NULL for a function of one argument. */
static term *apply(statement *st, place where, const function *f, term *a, term *b) {
  if (is_number(a) && (b == NULL || is_number(b))) {
    return number(st, where, require_finite(st->k->c, where, f->evaluate(a->scale, b == NULL ? 0 : b->scale)));
  }
  term *t = add_part(st, term_new(st, TERM_FUNCTION, where), a);
  t->function = f;
  return b == NULL ? t : add_part(st, t, b);
}

static term *resolve_binary(statement *st, const node *n) {
  term *a = resolve_expression(st, child(n, 0));
  term *b = resolve_expression(st, child(n, 1));
  if (is_number(a) && is_number(b)) return number(st, n->where, evaluate_operator(st->k->c, n, a->scale, b->scale));
  if (node_is(n, "+")) return join(st, TERM_SUM, n->where, a, b);
  if (node_is(n, "-")) return join(st, TERM_SUM, n->where, a, scaled(st, -1, b));
  if (node_is(n, "*")) return join(st, TERM_PRODUCT, n->where, a, b);
  if (node_is(n, "/") && is_number(b)) return scaled(st, evaluate_operator(st->k->c, n, 1, b->scale), a);
  if (node_is(n, "/")) return apply(st, n->where, function_named("divide"), a, b);
  if (node_is(n, "^")) return apply(st, n->where, function_named("pow"), a, b);
  if (node_is(n, "<")) return apply(st, n->where, function_named("less"), a, b);
  if (node_is(n, ">")) return apply(st, n->where, function_named("less"), b, a);
  refuse(st->k->c, n->where, "'%s' works only on numbers known at compile time", n->text);
}

static term *resolve_reduction(statement *st, const node *n) {
  term *t = add_part(st, term_new(st, TERM_REDUCTION, n->where), resolve_expression(st, child(n, 1)));
  t->function = function_named(n->text);
  for (int i = 0; i < child(n, 0)->children.count; i++) {
    const node *name = child(child(n, 0), i);
    const int index = statement_index(st, name);
    if (!index_in(t->indices, index)) refuse(st->k->c, name->where, "this index does not appear in what is reduced");
    t->bound |= index_bit(index);
  }
  t->indices &= ~t->bound;
  return t;
}

static term *resolve_call(statement *st, const node *access, const function *f) {
  const node *arguments = child(access, ACCESS_ARGUMENTS);
  require_arguments(st->k->c, access, f->arity);
  term *first = resolve_expression(st, child(arguments, 0));
  return apply(st, access->where, f, first, f->arity == 2 ? resolve_expression(st, child(arguments, 1)) : NULL);
}

static term *resolve_access(statement *st, const node *access) {
  const char *name = child(access, ACCESS_NAME)->text;
  const symbol *known = scope_find(st->s, name);
  if (known == NULL && function_named(name) != NULL && child(access, ACCESS_ARGUMENTS) != NULL) {
    return resolve_call(st, access, function_named(name));
  }
  if (known == NULL || known->kind == SYMBOL_NUMBER || known->kind == SYMBOL_FORMULA) {
    return number(st, access->where, evaluate(st->k->c, st->s, access));
  }
  const reference r = resolve_reference(st, access);
  if (r.pool != NULL) transfer_records(st, &r, OP_GATHER, false);
  if (view_is_constant(&r.view) && view_indices(&r.view) == 0) {
    return number(st, access->where, r.view.tensor->values[view_origin(&r.view)]);
  }
  term *t = term_new(st, TERM_ACCESS, access->where);
  t->view = r.view;
  t->indices = view_indices(&r.view);
  return t;
}

static term *resolve_node(statement *st, const node *n) {
  context *c = st->k->c;
  switch (n->kind) {
  case NODE_ACCESS: return resolve_access(st, n);
  case NODE_BINARY: return resolve_binary(st, n);
  case NODE_REDUCTION: return resolve_reduction(st, n);
  case NODE_CHOICE: return resolve_expression(st, child(n, evaluate(c, st->s, child(n, 0)) != 0 ? 1 : 2));
  default:
    if (n->kind == NODE_UNARY && node_is(n, "-")) return scaled(st, -1, resolve_expression(st, child(n, 0)));
    return number(st, n->where, evaluate(c, st->s, n));
  }
}

term *resolve_expression(statement *st, const node *n) {
  descend(st->k->c, n->where);
  term *t = resolve_node(st, n);
  ascend(st->k->c);
  return t;
}
