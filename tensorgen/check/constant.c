/* Works out the values of constants. */
#include "check/checker.h"
#include "check/matrix_file.h"

#include <math.h>

static void fill_by_formula(context *c, const scope *s, const node *shape, const node *formula, tensor *t) {
  symbol variables[MAX_RANK];
  int first[MAX_RANK] = {0};
  const int rank = t->rank;
  scope inner = {.parent = s};
  for (int d = 0; d < rank; d++) {
    const node *range = child(shape, d);
    if (range->kind != NODE_RANGE) refuse(c, range->where, "a formula needs named subscripts, such as i in 0..2");
    variables[d] = (symbol){.name = range->text};
    first[d] = evaluate_whole(c, s, child(range, 0));
    scope_link(&inner, &variables[d]);
  }
  for (int address = 0; address < t->size; address++) {
    for (int d = rank - 1, rest = address; d >= 0; rest /= t->extent[d--]) {
      variables[d].number = first[d] + rest % t->extent[d];
    }
    t->values[address] = evaluate(c, &inner, formula);
  }
}

static void fill_by_list(context *c, const scope *s, const node *list, tensor *t) {
  if (list->children.count != t->size) {
    refuse(c, list->where, "'%s' has %d entries, but %d are given", t->name, t->size, list->children.count);
  }
  for (int i = 0; i < t->size; i++) t->values[i] = evaluate(c, s, child(list, i));
}

/* Gauss-Jordan elimination with row pivoting, which turns the n rows of [M I] into [I inverse(M)]. Returns false at a
 * pivot that is no larger than `negligible`. */
static bool eliminate(long double *a, int n, long double negligible) {
  const int width = 2 * n;
  for (int p = 0; p < n; p++) {
    int best = p;
    for (int i = p + 1; i < n; i++) best = fabsl(a[i * width + p]) > fabsl(a[best * width + p]) ? i : best;
    const long double pivot = a[best * width + p];
    if (fabsl(pivot) <= negligible) return false;
    for (int j = 0; j < width; j++) {
      const long double scaled = a[best * width + j] / pivot;
      a[best * width + j] = a[p * width + j];
      a[p * width + j] = scaled;
    }
    for (int i = 0; i < n; i++) {
      const long double factor = i == p ? 0 : a[i * width + p];
      for (int j = p; j < width; j++) a[i * width + j] -= factor * a[p * width + j];
    }
  }
  return true;
}

static void fill_by_inverse(context *c, const scope *s, const node *call, tensor *t) {
  require_arguments(c, call, 1);
  const node *given = child(child(call, ACCESS_ARGUMENTS), 0);
  const symbol *of = given->kind == NODE_ACCESS ? look_up(c, s, child(given, ACCESS_NAME)) : NULL;
  const tensor *m = of != NULL && of->fixed == 0 && child(given, ACCESS_SUBSCRIPTS) == NULL ? of->tensor : NULL;
  const int n = t->extent[0];
  const int width = 2 * n;
  if (m == NULL || m->values == NULL || m->rank != 2 || t->rank != 2 || m->extent[0] != n || m->extent[1] != n ||
      t->extent[1] != n) {
    refuse(c, call->where, "inverse takes the name of a square constant with the same extents as '%s'", t->name);
  }
  spend(c, call->where, (int64_t)n * t->size);
  long double *a = NEW(c, long double, 2 * t->size);
  long double largest = 0;
  for (int i = 0; i < t->size; i++) {
    a[i / n * width + i % n] = m->values[i];
    largest = fmaxl(largest, fabs(m->values[i]));
  }
  for (int i = 0; i < n; i++) a[i * width + n + i] = 1;
  if (!eliminate(a, n, 1e-15L * largest)) refuse(c, call->where, "'%s' is singular", m->name);
  for (int i = 0; i < t->size; i++) t->values[i] = require_finite(c, call->where, (double)a[i / n * width + n + i % n]);
}

static bool is_inverse(const scope *s, const node *value) {
  return value->kind == NODE_ACCESS && node_is(child(value, ACCESS_NAME), "inverse") &&
         child(value, ACCESS_ARGUMENTS) != NULL && scope_find(s, "inverse") == NULL;
}

void check_constant(checker *k, scope *s, const node *n) {
  tensor *t = declare_tensor(k->c, s, child(n, 0), STORAGE_CONSTANT);
  const node *value = child(n, 1);
  if (value->kind == NODE_BLOCK) {
    const symbol whole = {.name = t->name, .kind = SYMBOL_TENSOR, .tensor = t};
    k->constant = &whole;
    check_block(k, &(scope){.parent = s}, value);
    k->constant = NULL;
  } else if (value->kind == NODE_LIST) {
    fill_by_list(k->c, s, value, t);
  } else if (value->kind == NODE_STRING) {
    read_matrix_file(k->c, source_load(k->c, value->where, value->text), t);
  } else if (is_inverse(s, value)) {
    fill_by_inverse(k->c, s, value, t);
  } else {
    fill_by_formula(k->c, s, child(child(n, 0), ACCESS_SUBSCRIPTS), value, t);
  }
  tensor_mark_nonzeros(k->c, t);
}

void check_entry(checker *k, const scope *s, const node *n) {
  double *entry = &k->constant->tensor->values[evaluate_address(k->c, s, k->constant, child(n, 0), n->where)];
  const double value = evaluate(k->c, s, child(n, 1));
  const double change = node_is(n, "+=") ? value : -value;
  *entry = node_is(n, "=") ? value : require_finite(k->c, n->where, *entry + change);
}
