/* A kernel's arguments and descriptors, and the regions that its lists and conditions control. */
#include "check/checker.h"

#include <string.h>

static tensor *find_argument(const kernel *owner, const tensor *declared) {
  for (int i = 0; i < owner->argument_count; i++) {
    if (owner->tensors.at[i]->declared == declared) return owner->tensors.at[i];
  }
  return NULL;
}

tensor *kernel_tensor(const checker *k, tensor *named, place where) {
  if (named->storage == STORAGE_CONSTANT) return named;
  if (named->storage == STORAGE_TEMPORARY) {
    bool alive = named->region == 0;
    for (int d = 0; d < k->depth; d++) alive |= k->open[d].number == named->region;
    if (!alive || named->id >= k->kernel->tensors.count || k->kernel->tensors.at[named->id] != named) {
      refuse(k->c, where, "'%s' ended with the block that made it", named->name);
    }
    return named;
  }
  tensor *own = find_argument(k->kernel, named);
  if (own == NULL) {
    refuse(k->c, where, "'%s' is not an argument of kernel '%s'; add it to the descriptors%s", named->name,
           k->kernel->name, named->storage >= STORAGE_MAP ? " after 'via'" : "");
  }
  return own;
}

static const tensor *add_argument(checker *k, const symbol *named, place where) {
  if (named->kind != SYMBOL_TENSOR || named->fixed != 0 || named->tensor->storage < STORAGE_BATCHED) {
    refuse(k->c, where, "'%s' cannot be an argument: declare it batched, shared, pool, map or list", named->name);
  }
  kernel *owner = k->kernel;
  const tensor *known = find_argument(owner, named->tensor);
  if (known != NULL) return known;
  for (int i = 0; i < owner->argument_count; i++) {
    if (strcmp(owner->tensors.at[i]->name, named->tensor->name) == 0) {
      refuse(k->c, where, "two arguments would be named '%s'", named->tensor->name);
    }
  }
  tensor *own = NEW(k->c, tensor, 1);
  *own = *named->tensor;
  own->declared = named->tensor;
  owner->argument_count++;
  return kernel_adopt(k->c, owner, own);
}

/* One from a group adds its mode to an earlier one for the same data and map. */
static void add_descriptor(checker *k, descriptor d, bool grouped) {
  const char *name = d.data->name;
  if (d.data->storage >= STORAGE_MAP) refuse(k->c, d.where, "'%s' belongs after 'via'", name);
  if (d.map != NULL && d.map->storage < STORAGE_MAP) refuse(k->c, d.where, "'%s' is not a map or a list", d.map->name);
  if (d.data->storage == STORAGE_POOL && d.map == NULL) refuse(k->c, d.where, "a pool needs 'via' and a map or a list");
  if (d.data->storage != STORAGE_POOL && d.map != NULL) refuse(k->c, d.where, "only a pool is reached 'via' a map");
  if (d.mode != MODE_READ && d.data->storage == STORAGE_SHARED) {
    refuse(k->c, d.where, "every element would write '%s' at once; increment a pool through a map instead", name);
  }
  if (d.mode != MODE_READ && d.data->nonzero != NULL) refuse(k->c, d.where, "'%s' is sparse, so it is read-only", name);
  if (mode_takes_extreme(d.mode) && d.map == NULL)
    refuse(k->c, d.where, "'%s' is for a pool through a map; declare '%s' as 'readwrite'", mode_name(d.mode), name);
  descriptor *same = NULL;
  for (int i = 0; i < k->kernel->descriptors.count; i++) {
    descriptor *other = &k->kernel->descriptors.at[i];
    if (other->data != d.data) continue;
    if (other->map == d.map) same = other;
    if (same != NULL && !grouped) refuse(k->c, d.where, "'%s' is described twice", name);
    const access_mode combining = mode_combines(other->mode) ? other->mode : d.mode;
    if (mode_combines(combining) && other->mode != d.mode) {
      refuse(k->c, d.where, "'%s' %s, so any other access would depend on the order of the elements", name,
             combining == MODE_INCREMENT ? "is incremented" : printed(k->c, "takes a %s", mode_name(combining)));
    }
  }
  if (same != NULL) {
    same->mode |= d.mode;
    return;
  }
  PUSH(k->c, k->kernel->descriptors, d);
}

typedef ARRAY(descriptor) named_tensors;

/* Adds the arguments that a LIST names. A family stands for all its members. */
static named_tensors add_arguments(checker *k, const scope *s, const node *names) {
  named_tensors added = {0};
  for (int i = 0; i < names->children.count; i++) {
    const node *name = child(names, i);
    const symbol *named = look_up(k->c, s, name);
    for (const symbol *one = first_meant(named); one != NULL; one = next_meant(named, one)) {
      PUSH(k->c, added, (descriptor){.data = add_argument(k, one, name->where), .where = name->where});
    }
  }
  return added;
}

access_mode mode_named(const node *n) { return mode_called(n->text); }

static void check_descriptor(checker *k, written_descriptor written) {
  const scope *s = written.scope;
  const node *n = written.node;
  const access_mode mode = mode_named(n);
  if (mode == 0) refuse(k->c, n->where, "expected read, write, readwrite, increment, min or max");
  const named_tensors data = add_arguments(k, s, child(n, 0));
  const named_tensors maps = child(n, 1) != NULL ? add_arguments(k, s, child(n, 1)) : (named_tensors){0};
  for (int i = 0; i < data.count; i++) {
    descriptor d = data.at[i];
    d.mode = mode;
    if (maps.count == 0) add_descriptor(k, d, written.grouped);
    for (int m = 0; m < maps.count; m++) {
      d.map = maps.at[m].data;
      add_descriptor(k, d, written.grouped);
    }
  }
}

const char *kernel_name(checker *k, const scope *s, const node *name) {
  if (child(name, 0) == NULL) return printed(k->c, "%s%s", k->prefix, name->text);
  return printed(k->c, "%s%s_%d", k->prefix, name->text, evaluate_new_member(k->c, s, name));
}

const char *new_kernel_name(checker *k, const scope *s, const node *name) {
  const char *full = kernel_name(k, s, name);
  if (names_find(&k->kernel_names, full) != NULL)
    refuse(k->c, name->where, "there is already a kernel named '%s'", full);
  names_add(k->c, &k->kernel_names, full, name);
  return full;
}

void check_kernel(checker *k, const scope *s, const node *n) {
  kernel *built = NEW(k->c, kernel, 1);
  k->kernel = built;
  built->where = child(n, 0)->where;
  k->regions = 0;
  built->name = new_kernel_name(k, s, child(n, 0));
  const written_descriptors written = expand_groups(k->c, s, child(n, 1));
  for (int i = 0; i < written.count; i++) check_descriptor(k, written.at[i]);
  check_block(k, &(scope){.parent = s}, child(n, 2));
  check_effects(k->c, built);
  PUSH(k->c, k->program->kernels, built);
  k->kernel = NULL;
}

static op list_mark(const checker *k, const symbol *named, const node *n) {
  if (named->kind != SYMBOL_TENSOR || named->tensor->storage != STORAGE_LIST || named->fixed != 0) {
    refuse(k->c, child(n, 0)->where, "'%s' is not a list%s", named->name,
           n->kind == NODE_WHEN ? ", nor a temporary without indices" : "");
  }
  const tensor *list = kernel_tensor(k, named->tensor, child(n, 0)->where);
  const op_kind kind = n->kind == NODE_WHEN ? OP_WHEN : OP_EACH;
  if (k->depth > 0 &&
      (kind == OP_WHEN || k->open[k->depth - 1].kind == OP_EACH || k->open[k->depth - 1].list != list)) {
    refuse(k->c, n->where, "the only nesting allowed is an 'each' inside a 'when' on the same list");
  }
  return (op){.kind = kind, .where = n->where, .map = list};
}

static op condition_mark(const checker *k, const symbol *named, const node *n) {
  view *condition = NEW(k->c, view, 1);
  condition->tensor = kernel_tensor(k, named->tensor, child(n, 0)->where);
  if (k->depth > 0 && k->open[k->depth - 1].kind != OP_EACH)
    refuse(k->c, n->where, "a 'when' on a number cannot stand directly inside another 'when'");
  return (op){.kind = OP_WHEN, .where = n->where, .space = NEW(k->c, index_space, 1), .in = condition, .inputs = 1};
}

void check_region(checker *k, const scope *s, const node *n) {
  const symbol *named = look_up(k->c, s, child(n, 0));
  const bool is_condition = n->kind == NODE_WHEN && named->kind == SYMBOL_TENSOR &&
                            named->tensor->storage == STORAGE_TEMPORARY && named->tensor->rank == 0;
  op mark = is_condition ? condition_mark(k, named, n) : list_mark(k, named, n);
  mark.region = ++k->regions;
  PUSH(k->c, k->kernel->ops, mark);
  k->open[k->depth].number = mark.region;
  k->open[k->depth].list = mark.map;
  k->open[k->depth++].kind = mark.kind;
  scope inner = {.parent = s};
  if (mark.kind == OP_EACH)
    scope_define(k->c, &inner, n->text, n->where, (symbol){.kind = SYMBOL_ENTRY, .tensor = named->tensor});
  check_block(k, &inner, child(n, 1));
  k->depth--;
  mark.kind = OP_END;
  mark.inputs = 0;
  PUSH(k->c, k->kernel->ops, mark);
}
