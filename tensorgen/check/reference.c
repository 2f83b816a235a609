/* Subscripts: binds indices to extents, and reaches records through maps. */
#include "check/expression.h"

#include <string.h>

enum { STEPS_PER_RECORD = 1000 };

statement statement_begin(checker *k, const scope *s, place where) {
  index_space *space = NEW(k->c, index_space, 1);
  return (statement){k, s, space, {.where = where, .space = space, .region = current_region(k), .scale = 1}};
}

static int index_named(statement *st, const char *name, place where) {
  index_space *space = st->space;
  for (int i = 0; i < space->count; i++) {
    if (strcmp(space->name[i], name) == 0) return i;
  }
  if (space->count == MAX_INDICES) refuse(st->k->c, where, "a statement has at most %d indices; split it", MAX_INDICES);
  space->name[space->count] = name;
  return space->count++;
}

/* A proc's argument or an alias may be one entry of a constant, such as c[0]. That is a number too. */
static bool stands_for_number(const symbol *known) {
  if (known->kind != SYMBOL_TENSOR) return known->kind == SYMBOL_NUMBER;
  return known->tensor->storage == STORAGE_CONSTANT && known->fixed > 0 && known->fixed == known->tensor->rank;
}

static bool is_index(const statement *st, const char *name) {
  const symbol *known = name == NULL ? NULL : scope_find(st->s, name);
  return name != NULL && (known == NULL || !stands_for_number(known));
}

int statement_index(statement *st, const node *name) {
  if (!is_index(st, node_bare_name(name)))
    refuse(st->k->c, name->where, "expected an index here, not a number or a slice");
  return index_named(st, node_bare_name(name), name->where);
}

static void resolve_subscript(statement *st, const node *n, view *v, int d) {
  context *c = st->k->c;
  int length = v->tensor->extent[d];
  if (n->kind == NODE_RANGE) {
    if (!is_index(st, n->text))
      refuse(c, n->where, "'%s' is a number here; choose another name for the index", n->text);
    v->index[d] = index_named(st, n->text, n->where);
    v->start[d] = evaluate_position(c, st->s, child(n, 0), v->tensor, d);
    length = evaluate_position(c, st->s, child(n, 1), v->tensor, d) - v->start[d] + 1;
    if (length < 1) refuse(c, n->where, "this slice is empty");
  } else if (is_index(st, node_bare_name(n))) {
    v->index[d] = statement_index(st, n);
  } else {
    v->start[d] = evaluate_position(c, st->s, n, v->tensor, d);
    return;
  }
  int *extent = &st->space->extent[v->index[d]];
  if (*extent != 0 && *extent != length) {
    refuse(c, n->where, "index '%s' has extent %d here, but %d earlier in the statement", st->space->name[v->index[d]],
           length, *extent);
  }
  *extent = length;
}

static view resolve_view(statement *st, const symbol *named, const node *access) {
  view v = {.tensor = kernel_tensor(st->k, named->tensor, access->where)};
  const node *subscripts = child(access, ACCESS_SUBSCRIPTS);
  require_subscripts(st->k->c, named, subscripts, access->where);
  for (int d = 0; d < v.tensor->rank; d++) {
    v.index[d] = NO_INDEX;
    if (d < named->fixed) v.start[d] = named->position[d];
    if (d >= named->fixed) resolve_subscript(st, child(subscripts, d - named->fixed), &v, d);
  }
  return v;
}

static view resolve_entry(statement *st, const node *pool_access) {
  const node *arguments = child(pool_access, ACCESS_ARGUMENTS);
  const node *access = arguments != NULL && arguments->children.count == 1 ? child(arguments, 0) : NULL;
  if (access == NULL || access->kind != NODE_ACCESS || child(access, ACCESS_ARGUMENTS) != NULL) {
    refuse(st->k->c, pool_access->where, "a pool is reached through a map, as in %s(neighbour[0])",
           child(pool_access, ACCESS_NAME)->text);
  }
  const symbol *named = look_up(st->k->c, st->s, child(access, ACCESS_NAME));
  if (named->kind != SYMBOL_ENTRY && (named->kind != SYMBOL_TENSOR || named->tensor->storage != STORAGE_MAP)) {
    refuse(st->k->c, access->where, "'%s' is neither a map nor the entry of an 'each'", named->name);
  }
  return resolve_view(st, named, access);
}

reference resolve_reference(statement *st, const node *access) {
  context *c = st->k->c;
  const symbol *named = look_up(c, st->s, child(access, ACCESS_NAME));
  if (named->kind == SYMBOL_FAMILY) refuse(c, access->where, "'%s' needs a number in braces", named->name);
  if (named->kind != SYMBOL_TENSOR || named->tensor->storage >= STORAGE_MAP) {
    refuse(c, access->where, "'%s' is not a tensor of values", named->name);
  }
  if (named->tensor->storage != STORAGE_POOL) {
    if (child(access, ACCESS_ARGUMENTS) != NULL) refuse(c, access->where, "subscripts go in square brackets");
    return (reference){.view = resolve_view(st, named, access)};
  }
  reference r = {.entry = resolve_entry(st, access)};
  const view record = resolve_view(st, named, access);
  r.pool = record.tensor;
  int indices[MAX_INDICES], extent[MAX_INDICES + MAX_RANK];
  const int leading = index_list(view_indices(&r.entry), indices);
  const int rank = leading + r.pool->rank;
  for (int d = 0; d < rank; d++) extent[d] = d < leading ? st->space->extent[indices[d]] : r.pool->extent[d - leading];
  r.view.tensor =
      kernel_adopt(c, st->k->kernel, tensor_new(c, access->where, "record", STORAGE_TEMPORARY, rank, extent));
  r.view.tensor->region = st->like.region;
  for (int d = 0; d < rank; d++) {
    r.view.index[d] = d < leading ? indices[d] : record.index[d - leading];
    r.view.start[d] = d < leading ? 0 : record.start[d - leading];
  }
  return r;
}

void transfer_records(statement *st, const reference *r, op_kind kind, bool accumulate) {
  context *c = st->k->c;
  const int leading = r->view.tensor->rank - r->pool->rank;
  point p = {{0}};
  do {
    spend(c, st->like.where, STEPS_PER_RECORD);
    view record = {.tensor = r->view.tensor};
    for (int d = 0; d < record.tensor->rank; d++) {
      record.index[d] = NO_INDEX;
      record.start[d] = d < leading ? p.at[r->view.index[d]] : 0;
    }
    op o = kind == OP_GATHER ? st->like : op_product(c, &st->like, (view){0}, &record, NULL);
    if (kind == OP_GATHER) o.out = record;
    o.kind = kind;
    o.accumulate = accumulate;
    o.function = st->like.function;
    o.pool = r->pool;
    o.map = r->entry.tensor;
    o.entry = view_address(&r->entry, &p);
    PUSH(c, st->k->kernel->ops, o);
  } while (point_next(st->space, view_indices(&r->entry), &p));
}
