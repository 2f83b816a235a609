/* easi passes a point's named values down a tree. A map replaces them, a filter takes or leaves the point, and each
 * hands it to the first of its components that takes it. Here a whole layer goes down at once, with each value a line
 * in z, and every comparison on the way raises the layer's bottom to the height at which its outcome would change. */
#include "import/easi.h"

#include "base/numbers.h"
#include "text/text.h"

#include <math.h>
#include <string.h>
#include <strings.h>

enum { MAX_WORK = 10000000, MAX_NESTING = 64 };

typedef struct probe {
  easi_file *file;
  int32_t group;
  easi_layer *layer;
  int depth;
  error *err;
} probe;

const easi_value *easi_find(const easi_values *values, const char *name) {
  for (int i = 0; i < values->count; i++) {
    if (strcmp(values->list[i].name, name) == 0) return &values->list[i];
  }
  return NULL;
}

static status put(probe *p, const node *place, easi_value v, easi_values *values) {
  if (values->count == EASI_MAX_VALUES) return refuse(p->err, place, "over the limit of %d values", EASI_MAX_VALUES);
  if (!isfinite(v.offset) || !isfinite(v.slope)) return refuse(p->err, place, "%.60s is not finite", v.name);
  int at = values->count++;
  for (; at > 0 && strcmp(values->list[at - 1].name, v.name) > 0; at--) values->list[at] = values->list[at - 1];
  values->list[at] = v;
  return OK;
}

static status member(probe *p, const node *n, const char *key, node_kind kind, const node **out) {
  *out = node_find(n, key);
  if (*out != NULL && (*out)->kind == kind) return OK;
  static const char *const kinds[] = {[NODE_SCALAR] = "a value", [NODE_LIST] = "a list", [NODE_MAP] = "keys"};
  return refuse(p->err, n, "%.60s needs '%s' with %s", n->tag, key, kinds[kind]);
}

static status spend(probe *p, const node *place) {
  return ++p->file->work <= MAX_WORK ? OK : refuse(p->err, place, "too many layers and groups to import");
}

/* It may be YAML's .inf. */
static status read_number(probe *p, const node *place, const char *text, double *out) {
  *out = text[0] == '-' ? -INFINITY : INFINITY;
  const bool is_infinite = strcasecmp(text + (text[0] == '-' || text[0] == '+'), ".inf") == 0;
  if (is_infinite || text_number(text, out)) return spend(p, place);
  return refuse(p->err, place, "found '%.60s' in place of a number", text);
}

/* Whether a value lies above a bound in the layer. */
static status exceeds(probe *p, const node *place, const easi_value *v, double bound, bool *out) {
  if (v->is_lateral && isfinite(bound)) {
    return refuse(p->err, place, "the material changes with x or y; give those parts groups of their own, or a grid");
  }
  const double crossing = v->slope == 0 ? NAN : (bound - v->offset) / v->slope;
  if (crossing < p->layer->top) p->layer->bottom = fmax(p->layer->bottom, crossing);
  *out = v->slope == 0 ? v->offset > bound : (crossing < p->layer->top) == (v->slope > 0);
  return OK;
}

static status take_group(probe *p, const node *filter, bool *taken) {
  const node *groups = node_find(filter, "groups");
  const bool is_list = groups->kind == NODE_LIST;
  *taken = false;
  for (const node *n = is_list ? groups->first : groups; n != NULL && !*taken; n = is_list ? n->next : NULL) {
    double number = 0;
    TRY(read_number(p, n, n->text, &number));
    *taken = number == p->group;
  }
  return OK;
}

static status take_cuboid(probe *p, const node *filter, const easi_values *in, bool *taken) {
  const node *limits = NULL;
  TRY(member(p, filter, "limits", NODE_MAP, &limits));
  for (const node *span = limits->first; span != NULL; span = span->next) {
    const easi_value *v = easi_find(in, span->key);
    if (v == NULL || span->count != 2) return refuse(p->err, span, "give a coordinate's two limits");
    for (const node *end = span->first; end != NULL; end = end->next) {
      double bound = 0;
      bool above = false;
      TRY(read_number(p, end, end->text, &bound));
      TRY(exceeds(p, span, v, bound, &above));
      *taken = *taken && above == (end == span->first);
    }
  }
  return OK;
}

static status map_constant(probe *p, const node *n, easi_values *out) {
  const node *map = NULL;
  TRY(member(p, n, "map", NODE_MAP, &map));
  for (const node *entry = map->first; entry != NULL; entry = entry->next) {
    easi_value v = {.name = entry->key};
    TRY(read_number(p, entry, entry->text, &v.offset));
    TRY(put(p, entry, v, out));
  }
  return OK;
}

static status map_affine(probe *p, const node *n, const easi_values *in, easi_values *out) {
  const node *matrix = NULL;
  TRY(member(p, n, "matrix", NODE_MAP, &matrix));
  for (const node *row = matrix->first; row != NULL; row = row->next) {
    if (row->count != in->count) return refuse(p->err, row, "give %d factors", in->count);
    const node *shift = node_find(node_find(n, "translation"), row->key);
    easi_value v = {.name = row->key};
    if (shift != NULL) TRY(read_number(p, shift, shift->text, &v.offset));
    const easi_value *x = in->list;
    for (const node *item = row->first; item != NULL; item = item->next, x++) {
      double factor = 0;
      TRY(read_number(p, item, item->text, &factor));
      v.offset += factor * x->offset;
      v.slope += factor * x->slope;
      v.is_lateral |= factor != 0 && x->is_lateral;
    }
    TRY(put(p, row, v, out));
  }
  return OK;
}

/* A node of a !LayeredModel. */
typedef struct knot {
  const node *row;
  double at;
} knot;

/* The nearest nodes below and above a coordinate. One that is missing is the other. */
static status find_knots(probe *p, const node *nodes, const easi_value *x, knot *lower, knot *upper) {
  for (const node *row = nodes->first; row != NULL; row = row->next) {
    knot k = {.row = row};
    bool above = false;
    TRY(read_number(p, row, row->key, &k.at));
    TRY(exceeds(p, nodes->parent, x, k.at, &above));
    if (above && (lower->row == NULL || k.at > lower->at)) *lower = k;
    if (!above && (upper->row == NULL || k.at < upper->at)) *upper = k;
  }
  if (lower->row == NULL) *lower = *upper;
  if (upper->row == NULL) *upper = *lower;
  return lower->row == NULL ? refuse(p->err, nodes, "there are no nodes") : OK;
}

static status interpolate(probe *p, const node *names, const easi_value *x, knot lower, knot upper, easi_values *out) {
  if (lower.row->count != names->count || upper.row->count != names->count) {
    return refuse(p->err, lower.row->count != names->count ? lower.row : upper.row, "give a value for each parameter");
  }
  const node *a = lower.row->first, *b = upper.row->first;
  for (const node *name = names->first; name != NULL; name = name->next, a = a->next, b = b->next) {
    double low = 0, high = 0;
    TRY(read_number(p, a, a->text, &low));
    TRY(read_number(p, b, b->text, &high));
    const double rate = low == high ? 0 : (high - low) / (upper.at - lower.at);
    const double offset = low == high ? low : low + rate * (x->offset - lower.at);
    TRY(put(p, name, (easi_value){name->text, offset, rate * x->slope, false}, out));
  }
  return OK;
}

static status evaluate(probe *p, const node *n, const easi_values *in, bool *taken, easi_values *out);

static status map_layered(probe *p, const node *n, const easi_values *in, easi_values *out) {
  const node *map = NULL, *how = NULL, *names = NULL, *nodes = NULL;
  easi_values x = {0};
  knot lower = {0}, upper = {0};
  bool taken = true;
  TRY(member(p, n, "map", NODE_MAP, &map));
  TRY(member(p, n, "interpolation", NODE_SCALAR, &how));
  TRY(member(p, n, "parameters", NODE_LIST, &names));
  TRY(member(p, n, "nodes", NODE_MAP, &nodes));
  TRY(evaluate(p, map, in, &taken, &x));
  if ((!taken || x.count != 1)) return refuse(p->err, map, "the map must give one coordinate");
  TRY(find_knots(p, nodes, &x.list[0], &lower, &upper));
  if (strcasecmp(how->text, "lower") == 0) return interpolate(p, names, &x.list[0], lower, lower, out);
  if (strcasecmp(how->text, "upper") == 0) return interpolate(p, names, &x.list[0], upper, upper, out);
  if (strcasecmp(how->text, "linear") == 0) return interpolate(p, names, &x.list[0], lower, upper, out);
  return refuse(p->err, how, "found '%.60s'; give lower, upper or linear", how->text);
}

static bool is_listed(const char *list, const char *name) {
  static const char separators[] = "[, ]";
  for (const char *at = list + strspn(list, separators); *at != '\0'; at += strspn(at, separators)) {
    const size_t length = strcspn(at, separators);
    if (length == strlen(name) && strncmp(at, name, length) == 0) return true;
    at += length;
  }
  return false;
}

/* Each branch gives the values that its key lists. One that has nothing of an elastic material is left alone. */
static status map_switch(probe *p, const node *n, const easi_values *in, bool *taken, easi_values *out) {
  static const char *const wanted[] = {"rho", "mu", "lambda", "Qp", "Qs", "c11", "c44"};
  for (const node *branch = n->kind == NODE_MAP ? n->first : NULL; branch != NULL; branch = branch->next) {
    bool matters = false, has_values = true;
    for (int i = 0; i < COUNT_OF(wanted); i++) matters |= is_listed(branch->key, wanted[i]);
    easi_values own = {0};
    TRY(matters ? evaluate(p, branch, in, &has_values, &own) : spend(p, branch));
    *taken = *taken && has_values;
    if (own.grid != NULL && out->grid != NULL && strcmp(own.grid->text, out->grid->text) != 0)
      return refuse(p->err, branch, "values from two grids cannot be imported; put them into one netCDF file");
    if (own.grid != NULL) out->grid = own.grid;
    for (int i = 0; i < own.count; i++) {
      if (is_listed(branch->key, own.list[i].name)) TRY(put(p, branch, own.list[i], out));
    }
  }
  return OK;
}

static status hand_on(probe *p, const node *n, const easi_values *own, bool *taken, easi_values *out) {
  const node *components = node_find(n, "components");
  *out = *own;
  if (components == NULL) return OK;
  if (own->grid != NULL) return refuse(p->err, n, "a grid's values cannot be mapped further");
  if (components->kind != NODE_LIST) return evaluate(p, components, own, taken, out);
  *taken = components->count == 0;
  for (const node *c = components->first; c != NULL && !*taken; c = c->next) {
    TRY(evaluate(p, c, own, taken, out));
  }
  return OK;
}

static const easi_values point = {3, {{"x", 0, 0, true}, {"y", 0, 0, true}, {"z", 0, 1, false}}, NULL};

static status map_grid(probe *p, const node *n, easi_values *out) {
  for (const node *above = n->parent; above != NULL; above = above->parent) {
    if (above->tag != NULL && strstr(above->tag, "Map") != NULL && strcmp(above->tag, "!IdentityMap") != 0) {
      return refuse(p->err, n, "a grid in turned or shifted coordinates cannot be imported");
    }
  }
  return member(p, n, "file", NODE_SCALAR, &out->grid);
}

static status apply(probe *p, const node *n, const easi_values *in, bool *taken, easi_values *out) {
  const char *tag = n->tag != NULL ? n->tag + 1 : "";
  if (strcmp(tag, "ConstantMap") == 0) return map_constant(p, n, out);
  if (strcmp(tag, "AffineMap") == 0) return map_affine(p, n, in, out);
  if (strcmp(tag, "LayeredModel") == 0) return map_layered(p, n, in, out);
  if (strcmp(tag, "Switch") == 0) return map_switch(p, n, in, taken, out);
  if (strcmp(tag, "ASAGI") == 0) return map_grid(p, n, out);
  if (strcmp(tag, "Include") == 0) {
    return n->first != NULL ? evaluate(p, n->first, in, taken, out) : refuse(p->err, n, "%.200s is not there", n->text);
  }
  *out = *in;
  if (strcmp(tag, "GroupFilter") == 0) return take_group(p, n, taken);
  if (strcmp(tag, "AxisAlignedCuboidalDomainFilter") == 0) return take_cuboid(p, n, in, taken);
  if (strcmp(tag, "Any") == 0 || strcmp(tag, "IdentityMap") == 0) return OK;
  if (n->tag == NULL) return refuse(p->err, n, "a component needs a tag, such as !ConstantMap");
  return refuse(p->err, n, "%.60s cannot be imported; sample it into a table or a netCDF grid", n->tag);
}

static status evaluate(probe *p, const node *n, const easi_values *in, bool *taken, easi_values *out) {
  if (p->depth == MAX_NESTING) return refuse(p->err, n, "nested deeper than the limit of %d components", MAX_NESTING);
  easi_values own = {0};
  *taken = true;
  p->depth++;
  status st = spend(p, n);
  if (st == OK) st = apply(p, n, in, taken, &own);
  if (st == OK && *taken) st = hand_on(p, n, &own, taken, out);
  p->depth--;
  return st;
}

status easi_layer_below(easi_file *file, int32_t group, double top, easi_layer *out, error *err) {
  *out = (easi_layer){.top = top, .bottom = -INFINITY};
  probe p = {file, group, out, 0, err};
  return evaluate(&p, file->tree.root, &point, &out->is_covered, &out->values);
}
