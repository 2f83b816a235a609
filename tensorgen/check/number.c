#include "check/number.h"

#include "ir/function.h"

#include <math.h>
#include <string.h>

enum { MAX_FORMULA_PARAMETERS = 16, STEPS_PER_NODE = 8 };

double require_finite(context *c, place where, double value) {
  if (!isfinite(value)) refuse(c, where, "the result is not a finite number");
  return value;
}

double evaluate_operator(context *c, const node *binary, double left, double right) {
  const bool or_equal = binary->text[1] == '=';
  switch (binary->text[0]) {
  case '+': return require_finite(c, binary->where, left + right);
  case '-': return require_finite(c, binary->where, left - right);
  case '*': return require_finite(c, binary->where, left * right);
  case '/': return require_finite(c, binary->where, left / right);
  case '%': return require_finite(c, binary->where, left - right * floor(left / right));
  case '^': return require_finite(c, binary->where, pow(left, right));
  case '<': return or_equal ? left <= right : left < right;
  case '>': return or_equal ? left >= right : left > right;
  case '=': return left == right;
  case '!': return left != right;
  case '&': return left != 0 && right != 0;
  default: return left != 0 || right != 0;
  }
}

void require_arguments(context *c, const node *access, int count) {
  const node *given = child(access, ACCESS_ARGUMENTS);
  if (given == NULL || given->children.count != count || child(access, ACCESS_SUBSCRIPTS) != NULL) {
    refuse(c, access->where, "'%s' takes %d argument%s", child(access, ACCESS_NAME)->text, count,
           count == 1 ? "" : "s");
  }
}

static const node *argument(const node *access, int i) { return child(child(access, ACCESS_ARGUMENTS), i); }

static double call_formula(context *c, const scope *s, const symbol *formula, const node *access) {
  const node *parameters = child(formula->definition, 0);
  if (parameters->children.count > MAX_FORMULA_PARAMETERS) {
    refuse(c, parameters->where, "a formula has at most %d parameters", MAX_FORMULA_PARAMETERS);
  }
  require_arguments(c, access, parameters->children.count);
  symbol values[MAX_FORMULA_PARAMETERS];
  scope inner = {.parent = formula->home};
  for (int i = 0; i < parameters->children.count; i++) {
    values[i] = (symbol){.name = node_bare_name(child(parameters, i)), .number = evaluate(c, s, argument(access, i))};
    scope_link(&inner, &values[i]);
  }
  return evaluate(c, &inner, child(formula->definition, 1));
}

/* sum(k in first..last, term) and product(k in first..last, factor) */
static double fold_range(context *c, const scope *s, const node *access, bool multiply) {
  require_arguments(c, access, 2);
  const node *range = argument(access, 0);
  if (range->kind != NODE_RANGE) refuse(c, range->where, "expected a range here, such as k in 0..3");
  symbol variable = {.name = range->text};
  scope inner = {.parent = s};
  scope_link(&inner, &variable);
  double result = multiply;
  for (int k = evaluate_whole(c, s, child(range, 0)), last = evaluate_whole(c, s, child(range, 1)); k <= last; k++) {
    variable.number = k;
    const double value = evaluate(c, &inner, argument(access, 1));
    result = multiply ? result * value : result + value;
  }
  return result;
}

static double binomial(int n, int k) {
  double result = k >= 0 && k <= n;
  for (int i = 1; i <= k && i <= n - k && isfinite(result); i++) result = result * (n - i + 1) / i;
  return result;
}

static double factorial(int n) {
  double result = n < 0 ? NAN : 1;
  for (int i = 2; i <= n && isfinite(result); i++) result *= i;
  return result;
}

static bool call_built_in(context *c, const scope *s, const node *access, double *result) {
  const node *name = child(access, ACCESS_NAME);
  const function *f = function_named(name->text);
  if (f != NULL) {
    require_arguments(c, access, f->arity);
    const double first = evaluate(c, s, argument(access, 0));
    *result = f->evaluate(first, f->arity == 2 ? evaluate(c, s, argument(access, 1)) : 0);
  } else if (node_is(name, "sum") || node_is(name, "product")) {
    *result = fold_range(c, s, access, node_is(name, "product"));
  } else if (node_is(name, "binomial")) {
    require_arguments(c, access, 2);
    const int n = evaluate_whole(c, s, argument(access, 0));
    *result = binomial(n, evaluate_whole(c, s, argument(access, 1)));
  } else if (node_is(name, "factorial")) {
    require_arguments(c, access, 1);
    *result = factorial(evaluate_whole(c, s, argument(access, 0)));
  } else if (node_is(name, "pi") && node_bare_name(access) != NULL) {
    *result = M_PI;
  } else {
    return false;
  }
  return true;
}

static double evaluate_access(context *c, const scope *s, const node *access) {
  const node *name = child(access, ACCESS_NAME);
  double result = 0;
  if (scope_find(s, name->text) == NULL && call_built_in(c, s, access, &result)) {
    return require_finite(c, access->where, result);
  }
  const symbol *meaning = look_up(c, s, name);
  if (meaning->kind == SYMBOL_FORMULA) return call_formula(c, s, meaning, access);
  if (meaning->kind == SYMBOL_NUMBER) {
    if (node_bare_name(access) == NULL) refuse(c, access->where, "'%s' is a number; nothing may follow it", name->text);
    return meaning->number;
  }
  if (meaning->kind != SYMBOL_TENSOR || meaning->tensor->storage != STORAGE_CONSTANT ||
      child(access, ACCESS_ARGUMENTS) != NULL) {
    refuse(c, access->where, "a number known at compile time is needed here, and '%s' is not one", name->text);
  }
  return meaning->tensor->values[evaluate_address(c, s, meaning, child(access, ACCESS_SUBSCRIPTS), access->where)];
}

static double evaluate_node(context *c, const scope *s, const node *n) {
  switch (n->kind) {
  case NODE_NUMBER: return n->number;
  case NODE_ACCESS: return evaluate_access(c, s, n);
  case NODE_UNARY: return node_is(n, "-") ? -evaluate(c, s, child(n, 0)) : evaluate(c, s, child(n, 0)) == 0;
  case NODE_CHOICE: return evaluate(c, s, child(n, evaluate(c, s, child(n, 0)) != 0 ? 1 : 2));
  case NODE_BINARY: {
    const double left = evaluate(c, s, child(n, 0));
    const bool short_circuit = node_is(n, left != 0 ? "||" : "&&");
    return short_circuit ? left != 0 : evaluate_operator(c, n, left, evaluate(c, s, child(n, 1)));
  }
  default: refuse(c, n->where, "a number known at compile time is needed here");
  }
}

double evaluate(context *c, const scope *s, const node *expression) {
  spend(c, expression->where, STEPS_PER_NODE);
  descend(c, expression->where);
  const double value = evaluate_node(c, s, expression);
  ascend(c);
  return value;
}

int evaluate_whole(context *c, const scope *s, const node *expression) {
  const double value = evaluate(c, s, expression);
  if (value != floor(value) || fabs(value) > MAX_TENSOR_SIZE) {
    refuse(c, expression->where, "this is %g; a whole number of at most %d is needed", value, MAX_TENSOR_SIZE);
  }
  return (int)value;
}

int evaluate_position(context *c, const scope *s, const node *expression, const tensor *t, int dimension) {
  const int position = evaluate_whole(c, s, expression);
  if (position < 0 || position >= t->extent[dimension]) {
    refuse(c, expression->where, "this is %d, but dimension %d of '%s' runs from 0 to %d", position, dimension + 1,
           t->name, t->extent[dimension] - 1);
  }
  return position;
}

void require_subscripts(context *c, const symbol *of, const node *subscripts, place where) {
  const int needed = of->tensor->rank - of->fixed;
  const int given = subscripts == NULL ? 0 : subscripts->children.count;
  if (given != needed) refuse(c, where, "'%s' needs %d subscripts, not %d", of->name, needed, given);
}

int evaluate_address(context *c, const scope *s, const symbol *of, const node *subscripts, place where) {
  require_subscripts(c, of, subscripts, where);
  const tensor *t = of->tensor;
  int address = 0;
  for (int d = 0; d < t->rank; d++) {
    const int position =
        d < of->fixed ? of->position[d] : evaluate_position(c, s, child(subscripts, d - of->fixed), t, d);
    address = address * t->extent[d] + position;
  }
  return address;
}

const symbol *look_up(context *c, const scope *s, const node *name) {
  const symbol *meaning = scope_require(c, s, name->text, name->where);
  if (child(name, 0) == NULL) return meaning;
  if (meaning->kind != SYMBOL_FAMILY)
    refuse(c, name->where, "'%s' was not defined with a number in braces", name->text);
  const int member = evaluate_whole(c, s, child(name, 0));
  meaning = family_member(meaning, member);
  if (meaning == NULL) refuse(c, name->where, "'%s{%d}' is not defined", name->text, member);
  return meaning;
}

int evaluate_new_member(context *c, const scope *s, const node *name) {
  const int member = evaluate_whole(c, s, child(name, 0));
  if (member < 0) refuse(c, child(name, 0)->where, "this is %d; the number in braces cannot be negative", member);
  return member;
}

symbol *define(context *c, scope *s, const node *name, symbol meaning) {
  if (child(name, 0) == NULL) return scope_define(c, s, name->text, name->where, meaning);
  return scope_define_member(c, s, name->text, evaluate_new_member(c, s, name), name->where, meaning);
}

tensor *declare_tensor(context *c, scope *s, const node *access, storage kind) {
  if (child(access, ACCESS_ARGUMENTS) != NULL) refuse(c, access->where, "a tensor's extents go in square brackets");
  const node *shape = child(access, ACCESS_SUBSCRIPTS);
  const int rank = shape == NULL ? 0 : shape->children.count;
  int *extent = NEW(c, int, rank);
  for (int d = 0; d < rank; d++) {
    const node *n = child(shape, d);
    extent[d] = n->kind == NODE_RANGE ? evaluate_whole(c, s, child(n, 1)) - evaluate_whole(c, s, child(n, 0)) + 1
                                      : evaluate_whole(c, s, n);
    if (extent[d] < 1) refuse(c, n->where, "this extent is %d; it must be at least 1", extent[d]);
  }
  tensor *t = tensor_new(c, access->where, NULL, kind, rank, extent);
  t->name = define(c, s, child(access, ACCESS_NAME), (symbol){.kind = SYMBOL_TENSOR, .tensor = t})->name;
  return t;
}
