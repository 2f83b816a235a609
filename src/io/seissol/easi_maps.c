/* The components that compute their outputs from their keys. */
#include "seissol/easi_parts.h"

#include "base/numbers.h"
#include "formulas/formula.h"

#include <stdlib.h>
#include <string.h>

static status read_constants(builder *b, component *c, const name_list *in, name_list *out) {
  (void)in;
  const node *map = NULL;
  TRY(easi_key(b, c, "map", NODE_MAP, &map));
  TRY(easi_names(b, map, out));
  TRY(easi_reserve(b, c, out->count));
  double *number = c->numbers;
  for (const node *n = map->first; n != NULL; n = n->next) TRY(easi_number(b, n, n->text, number++));
  return OK;
}

static status map_constants(const component *c, const visit *v, const double *in, double *out) {
  (void)v, (void)in;
  for (int i = 0; i < c->outputs; i++) out[i] = c->numbers[i];
  return OK;
}

/* How many keys of its map come before a node's in the alphabet. */
static int rank_of(const node *n) {
  int rank = 0;
  for (const node *other = n->parent->first; other != NULL; other = other->next) rank += strcmp(other->key, n->key) < 0;
  return rank;
}

/* Each output has a factor for each input, and then its offset. easi pairs the two keys by the order of their names. */
static status read_affine(builder *b, component *c, const name_list *in, name_list *out) {
  const node *matrix = NULL, *translation = NULL;
  TRY(easi_key(b, c, "matrix", NODE_MAP, &matrix));
  TRY(easi_key(b, c, "translation", NODE_MAP, &translation));
  TRY(easi_names(b, matrix, out));
  if (translation->count != matrix->count)
    return refuse(b->err, translation, "give a number for each row of the matrix");
  const int width = in->count + 1;
  TRY(easi_reserve(b, c, out->count * width));
  for (const node *row = matrix->first; row != NULL; row = row->next) {
    out->names[rank_of(row)] = row->key;
    TRY(easi_numbers(b, row, in->count, c->numbers + rank_of(row) * width));
  }
  for (const node *n = translation->first; n != NULL; n = n->next)
    TRY(easi_number(b, n, n->text, c->numbers + rank_of(n) * width + in->count));
  return OK;
}

static status map_affine(const component *c, const visit *v, const double *in, double *out) {
  (void)v;
  for (int i = 0; i < c->outputs; i++) {
    const double *row = c->numbers + i * (c->inputs + 1);
    out[i] = 0;
    for (int k = 0; k < c->inputs; k++) out[i] += row[k] * in[k];
    out[i] += row[c->inputs];
  }
  return OK;
}

/* Each output has `count` coefficients, the highest power's first. */
static status read_polynomials(builder *b, component *c, const name_list *in, name_list *out) {
  const node *map = NULL;
  if (in->count != 1) return refuse(b->err, c->keys, "!PolynomialMap takes one input, and gets %d", in->count);
  TRY(easi_key(b, c, "map", NODE_MAP, &map));
  TRY(easi_names(b, map, out));
  c->count = max_int64(map->first->count, 1);
  TRY(easi_reserve(b, c, out->count * c->count));
  double *row = c->numbers;
  for (const node *n = map->first; n != NULL; n = n->next, row += c->count) TRY(easi_numbers(b, n, c->count, row));
  return OK;
}

static status map_polynomials(const component *c, const visit *v, const double *in, double *out) {
  (void)v;
  for (int i = 0; i < c->outputs; i++) {
    const double *row = c->numbers + i * c->count;
    out[i] = row[0];
    for (int64_t k = 1; k < c->count; k++) out[i] = out[i] * in[0] + row[k];
  }
  return OK;
}

static status add_place(status st, const node *place, error *err) {
  return st == BAD_INPUT ? refuse(err, place, "%s", err->message) : st;
}

static status read_lua(builder *b, component *c, const name_list *in, name_list *out) {
  const node *returns = NULL, *function = NULL;
  TRY(easi_key(b, c, "returns", NODE_EMPTY, &returns));
  TRY(easi_key(b, c, "function", NODE_SCALAR, &function));
  TRY(easi_names(b, returns, out));
  return b->reads_data ? add_place(script_create(function->text, in, out, c->scripts, b->err), function, b->err) : OK;
}

static status map_lua(const component *c, const visit *v, const double *in, double *out) {
  const status st = script_run(c->scripts[0], in, out, v->err);
  return st == OK ? OK : add_place(st, node_find(c->keys, "function"), v->err);
}

static status read_functions(builder *b, component *c, const name_list *in, name_list *out) {
  const node *map = NULL;
  TRY(easi_key(b, c, "map", NODE_MAP, &map));
  TRY(easi_names(b, map, out));
  script **s = c->scripts;
  for (const node *n = map->first; n != NULL && b->reads_data; n = n->next)
    TRY(add_place(formula_compile_body(n->text, in, s++, b->err), n, b->err));
  return OK;
}

static status map_functions(const component *c, const visit *v, const double *in, double *out) {
  script *const *s = c->scripts;
  for (const node *n = node_find(c->keys, "map")->first; n != NULL; n = n->next)
    TRY(add_place(script_run(*s++, in, out++, v->err), n, v->err));
  return OK;
}

/* What its model gives is for the component itself, and is not yet the file's result. */
static status build_model(builder *b, component *c, const char *key, const name_list *in, const name_list *wanted) {
  const node *model = NULL;
  const bool has_found = b->has_found;
  TRY(easi_key(b, c, key, NODE_EMPTY, &model));
  TRY(easi_build(b, model, in, &(wishes){*wanted, wanted->count}, &c->model));
  b->has_found = has_found;
  return OK;
}

static status read_model(builder *b, component *c, const name_list *in, name_list *out) {
  const node *parameters = NULL;
  TRY(easi_key(b, c, "parameters", NODE_LIST, &parameters));
  TRY(easi_names(b, parameters, out));
  return build_model(b, c, "model", in, out);
}

static status map_model(const component *c, const visit *v, const double *in, double *out) {
  return easi_visit(c->model, v, in, out);
}

enum { LINEAR, LOWER, UPPER };

static int by_first_number(const void *a, const void *b) {
  return compare_real(*(const double *)a, *(const double *)b);
}

/* It has `count` rising nodes. Each is a coordinate, and then the outputs. */
static status read_layers(builder *b, component *c, const name_list *in, name_list *out) {
  const node *parameters = NULL, *nodes = NULL;
  TRY(easi_key(b, c, "interpolation", NODE_SCALAR, &(const node *){NULL}));
  TRY(easi_interpolation(b, c, (const char *const[]){[LINEAR] = "linear", [LOWER] = "lower", [UPPER] = "upper", NULL}));
  TRY(easi_key(b, c, "parameters", NODE_LIST, &parameters));
  TRY(easi_key(b, c, "nodes", NODE_MAP, &nodes));
  TRY(easi_names(b, parameters, out));
  if (nodes->count == 0) return refuse(b->err, nodes, "there are no nodes");
  const int width = 1 + out->count;
  TRY(easi_reserve(b, c, nodes->count * width));
  for (const node *n = nodes->first; n != NULL; n = n->next) {
    double *row = c->numbers + c->count++ * width;
    TRY(easi_number(b, n, n->key, row));
    TRY(easi_numbers(b, n, out->count, row + 1));
    if (c->choice == LINEAR && isinf(*row)) return refuse(b->err, n, "linear interpolation needs finite nodes");
  }
  qsort(c->numbers, (size_t)c->count, (size_t)width * sizeof *c->numbers, by_first_number);
  return build_model(b, c, "map", in, &(name_list){1, {ANY_PARAMETER}});
}

static bool map_takes(const component *c, const visit *v, const double *in) {
  return c->model->first != NULL || easi_takes(c->model, v, in);
}

/* A node belongs to the layer below it. */
static status map_layers(const component *c, const visit *v, const double *in, double *out) {
  double x = 0;
  TRY(easi_visit(c->model, v, in, &x));
  if (isnan(x)) return refuse(v->err, c->model->keys, "it gives no number");
  const int width = 1 + c->outputs;
  int64_t below = 0, end = c->count;
  while (below < end) {
    const int64_t middle = (below + end) / 2;
    if (c->numbers[middle * width] < x) {
      below = middle + 1;
    } else {
      end = middle;
    }
  }
  const double *lower = c->numbers + max_int64(below - 1, 0) * width;
  const double *upper = c->numbers + min_int64(below, c->count - 1) * width;
  for (int i = 1; i < width; i++) {
    out[i - 1] = c->choice == UPPER ? upper[i] : lower[i];
    if (c->choice == LINEAR && lower != upper) out[i - 1] += (upper[i] - lower[i]) * (x - *lower) / (*upper - *lower);
  }
  return OK;
}

const component_kind easi_maps[] = {
    {.tag = "!ConstantMap", .read = read_constants, .map = map_constants},
    {.tag = "!AffineMap", .read = read_affine, .map = map_affine},
    {.tag = "!PolynomialMap", .read = read_polynomials, .map = map_polynomials},
    {.tag = "!LuaMap", .read = read_lua, .map = map_lua},
    {.tag = "!FunctionMap", .read = read_functions, .map = map_functions},
    {.tag = "!EvalModel", .read = read_model, .map = map_model},
    {.tag = "!LayeredModel", .read = read_layers, .takes = map_takes, .map = map_layers},
    {0}};
