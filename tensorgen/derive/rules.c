/* The derivative of each operation that computes. For every input that has a bar, it is a product: the output's bar
 * times the other factors, or times the function's slope. */
#include "derive/derivation.h"

#include <string.h>

typedef struct rule {
  derivation *d;
  frame *f;
  const op *o;
  int position;
  op product; /* Its factors so far. */
} rule;

static void times(rule *r, view factor) { r->product.in[r->product.inputs++] = factor; }
static view input(const rule *r, int n) { return replay(r->d, r->f, &r->o->in[n], r->position); }
static view output(const rule *r) { return replay(r->d, r->f, &r->o->out, r->position + 1); }
static view number(const rule *r, double x) { return (view){.tensor = tensor_scalar(r->d->c, x)}; }

/* The second operand is not used by a function of one. */
static view apply(const rule *r, const char *name, view a, view b) {
  const function *wanted = function_named(name);
  const view *second = wanted->arity == 2 ? &b : NULL;
  op o = op_product(r->d->c, r->o, new_result(r->d, r->f, r->o, view_indices(&a) | (second ? view_indices(&b) : 0)), &a,
                    second);
  o.kind = OP_FUNCTION;
  o.function = wanted;
  frame_add(r->d, r->f, o);
  return o.out;
}

/* a - b c */
static view minus_product(const rule *r, view a, view b, view c) {
  const view out = new_result(r->d, r->f, r->o, view_indices(&a) | view_indices(&b) | view_indices(&c));
  frame_add(r->d, r->f, op_product(r->d->c, r->o, out, &a, NULL));
  op o = op_product(r->d->c, r->o, out, &b, &c);
  o.scale = -1;
  o.accumulate = true;
  frame_add(r->d, r->f, o);
  return out;
}

static bool is(const rule *r, const char *name) { return strcmp(r->o->function->name, name) == 0; }

/* 1 where max or min takes this input. Of equal ones, it is the second; in a reduction, all of them. */
static view chosen(const rule *r, int n) {
  const view one = number(r, 1);
  const view a = r->o->kind == OP_REDUCE ? output(r) : input(r, 0);
  const view b = input(r, r->o->inputs - 1);
  const view first_wins = is(r, "max") ? apply(r, "less", b, a) : apply(r, "less", a, b);
  return n == 0 && r->o->kind != OP_REDUCE ? first_wins : minus_product(r, one, first_wins, one);
}

/* Equal entries share the slope of a reduction. They may be one quantity, which must not count twice. */
static view shared_out(const rule *r, view taken) {
  const view count = new_result(r->d, r->f, r->o, view_indices(&r->o->out));
  frame_add(r->d, r->f, op_product(r->d->c, r->o, count, &taken, NULL));
  return apply(r, "divide", taken, count);
}

/* The exponent less 1, or 0 if that is the exponent, so that x ^ 0 has a slope at 0. */
static view lowered_exponent(const rule *r) {
  const view b = input(r, 1);
  const view one = number(r, 1);
  if (!view_is_constant(&b) || b.tensor->size > 1) return minus_product(r, b, one, one);
  return number(r, b.tensor->values[0] == 0 ? 0 : b.tensor->values[0] - 1);
}

/* Multiplies by the slope of a function of two arguments, by argument n: max, min, divide or pow. */
static void times_slope_of_two(rule *r, int n) {
  const view one = number(r, 1);
  if (r->o->kind == OP_REDUCE) {
    times(r, shared_out(r, chosen(r, n)));
  } else if (is(r, "max") || is(r, "min")) {
    times(r, chosen(r, n));
  } else if (is(r, "divide")) {
    times(r, apply(r, "divide", n == 0 ? one : output(r), input(r, 1)));
    r->product.scale = n == 0 ? 1 : -1;
  } else if (n == 0) {
    times(r, apply(r, "pow", input(r, 0), lowered_exponent(r)));
    times(r, input(r, 1));
  } else {
    times(r, apply(r, "log", input(r, 0), one));
    times(r, output(r));
  }
}

static void times_slope_of_one(rule *r) {
  const view one = number(r, 1);
  if (is(r, "abs")) {
    times(r, minus_product(r, one, apply(r, "less", input(r, 0), number(r, 0)), number(r, 2)));
  } else if (is(r, "sqrt")) {
    times(r, apply(r, "divide", number(r, 0.5), output(r)));
  } else if (is(r, "exp")) {
    times(r, output(r));
  } else if (is(r, "log")) {
    times(r, apply(r, "divide", one, input(r, 0)));
  } else if (is(r, "sin")) {
    times(r, apply(r, "cos", input(r, 0), one));
  } else if (is(r, "cos")) {
    times(r, apply(r, "sin", input(r, 0), one));
    r->product.scale = -1;
  } else if (is(r, "asin")) {
    const view x = input(r, 0);
    times(r, apply(r, "divide", one, apply(r, "sqrt", minus_product(r, one, x, x), one)));
  } else if (is(r, "tanh")) {
    const view y = output(r);
    times(r, minus_product(r, one, y, y));
  } else {
    refuse(r->d->c, r->o->where, "tensorgen is at fault: it has no slope for '%s'", r->o->function->name);
  }
}

static void add_to_input(rule *r, int n) {
  const op *o = r->o;
  r->product =
      (op){.kind = OP_PRODUCT, .where = o->where, .space = o->space, .scale = o->kind == OP_PRODUCT ? o->scale : 1};
  r->product.in = NEW(r->d->c, view, o->inputs + 2);
  for (int other = 0; other < o->inputs && o->kind == OP_PRODUCT; other++) {
    if (other != n) times(r, input(r, other));
  }
  if (o->kind != OP_PRODUCT && o->function->arity == 2) times_slope_of_two(r, n);
  if (o->kind != OP_PRODUCT && o->function->arity == 1) times_slope_of_one(r);
  times(r, bar_to_read(r->d, r->f, o, &o->out));
  r->product.out = bar_to_change(r->d, r->f, o, &o->in[n], &r->product.accumulate);
  frame_add_sum(r->d, r->f, r->product);
}

void reverse_computation(derivation *d, frame *f, int position) {
  const op *o = &d->primal.ops.at[position];
  rule r = {.d = d, .f = f, .o = o, .position = position};
  const bool flat = o->kind != OP_PRODUCT && (is(&r, "floor") || is(&r, "finite") || is(&r, "less"));
  for (int n = 0; n < o->inputs && !flat && !bar_is_zero(d, o, &o->out); n++) {
    if (is_active(d, &o->in[n])) add_to_input(&r, n);
  }
  if (!o->accumulate) bar_clear(d, o, &o->out);
}
