/* Builds a query's tree of components, and walks it. */
#include "seissol/easi_parts.h"

#include "base/alloc.h"
#include "text/text.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DEPTH = 64, MOST_COMPONENTS = 100000 };

struct easi_query {
  component *root, *last_made;
  int count;
};

static const component_kind switch_kind = {.tag = "!Switch"};

static const component_kind *find_kind(const char *tag) {
  const component_kind *const tables[] = {easi_filters, easi_maps, easi_grid_maps, easi_stresses, NULL};
  for (int i = 0; tables[i] != NULL; i++) {
    for (const component_kind *k = tables[i]; k->tag != NULL; k++) {
      if (strcmp(k->tag, tag) == 0) return k;
    }
  }
  return strcmp(tag, switch_kind.tag) == 0 ? &switch_kind : NULL;
}

/* Whether a key, as "[a, b]" or "a", has a name. */
static bool lists(const char *key, const char *name) {
  const size_t length = strlen(name);
  for (const char *at = key; *at != '\0'; at += strcspn(at, "[], ")) {
    at += strspn(at, "[], ");
    if (strcspn(at, "[], ") == length && strncmp(at, name, length) == 0) return true;
  }
  return length == 0;
}

/* Each branch gives the parameters in its key. */
static status build_branches(builder *b, component *c, const name_list *in, const wishes *wanted) {
  wishes left = *wanted;
  component **end = &c->first;
  for (const node *branch = c->keys->first; branch != NULL; branch = branch->next) {
    wishes own = *wanted;
    bool is_asked = false;
    for (int i = 0; i < own.list.count; i++) {
      const char *name = own.list.names[i];
      own.list.names[i] = NULL;
      if (name == NULL || !lists(branch->key, name)) continue;
      if (left.list.names[i] == NULL)
        return refuse(b->err, branch, "an earlier branch gives '%.60s' too; keep one", name);
      own.list.names[i] = name;
      left.list.names[i] = NULL;
      is_asked = true;
    }
    if (!is_asked) continue;
    TRY(easi_build(b, branch, in, &own, end));
    end = &(*end)->next;
  }
  for (int i = 0; i < left.required && c->lacking == NULL; i++) c->lacking = left.list.names[i];
  return OK;
}

static status sort_outputs(const builder *b, component *c, const name_list *given, name_list *sorted) {
  c->outputs = sorted->count = given->count;
  for (int i = 0; i < given->count; i++) {
    for (int j = 0; j < given->count; j++) {
      const int order = strcmp(given->names[j], given->names[i]);
      if (order == 0 && i != j) return refuse(b->err, c->keys, "it has '%.60s' twice; keep one", given->names[i]);
      if (order < 0) c->place[i]++;
    }
    sorted->names[c->place[i]] = given->names[i];
  }
  return OK;
}

static void find_sources(builder *b, component *c, const name_list *out, const wishes *wanted) {
  c->parameters = wanted->list.count;
  for (int i = 0; i < wanted->list.count; i++) {
    const char *name = wanted->list.names[i];
    c->source[i] = (int8_t)(name != NULL ? name_list_find(out, name) : -1);
    if (name == NULL) continue;
    if (strcmp(name, ANY_PARAMETER) == 0 && out->count == 1) c->source[i] = 0;
    if (c->source[i] < 0 && i < wanted->required && c->lacking == NULL) c->lacking = name;
    b->has_found |= c->source[i] >= 0;
  }
}

static status build_children(builder *b, component *c, const name_list *out, const wishes *wanted) {
  const node *children = node_find(c->keys, "components");
  if (children != NULL && children->kind != NODE_LIST) return easi_build(b, children, out, wanted, &c->first);
  component **end = &c->first;
  for (const node *n = children != NULL ? children->first : NULL; n != NULL; n = n->next) {
    TRY(easi_build(b, n, out, wanted, end));
    end = &(*end)->next;
  }
  if (c->first == NULL) find_sources(b, c, out, wanted);
  return OK;
}

static status build(builder *b, component *c, const name_list *in, const wishes *wanted) {
  if (c->kind == &switch_kind) {
    if (c->keys->kind != NODE_MAP) return refuse(b->err, c->keys, "give !Switch branches, as `[mu, rho]: ...`");
    return build_branches(b, c, in, wanted);
  }
  name_list given = *in, sorted = {0};
  if (c->kind->read != NULL) TRY(c->kind->read(b, c, in, &given));
  TRY(sort_outputs(b, c, &given, &sorted));
  return build_children(b, c, &sorted, wanted);
}

status easi_build(builder *b, const node *keys, const name_list *in, const wishes *wanted, component **out) {
  for (; keys->tag != NULL && strcmp(keys->tag, "!Include") == 0; keys = keys->first) {
    if (keys->first == NULL) return refuse(b->err, keys, "%.200s is not there", keys->text);
  }
  if (keys->tag == NULL) return refuse(b->err, keys, "a component needs a tag, such as !ConstantMap");
  const component_kind *kind = find_kind(keys->tag);
  if (kind == NULL) return refuse(b->err, keys, "%.60s is not a component of easi", keys->tag);
  if (b->depth == MOST_DEPTH) return refuse(b->err, keys, "nested deeper than the limit of %d components", MOST_DEPTH);
  if (b->query->count++ == MOST_COMPONENTS)
    return refuse(b->err, keys, "over the limit of %d components", MOST_COMPONENTS);
  component *c = alloc_array(1, sizeof *c);
  if (c == NULL) return fail_memory(b->err);
  *c = (component){.kind = kind, .keys = keys, .made_before = b->query->last_made, .inputs = in->count};
  *out = b->query->last_made = c;
  b->depth++;
  TRY(build(b, c, in, wanted));
  b->depth--;
  return OK;
}

static status build_query(builder *b, const wishes *wanted) {
  b->query = alloc_array(1, sizeof *b->query);
  if (b->query == NULL) return fail_memory(b->err);
  return easi_build(b, b->file->tree.root, &(name_list){3, {"x", "y", "z"}}, wanted, &b->query->root);
}

status easi_query_create(easi_file *file, const name_list *parameters, int required, easi_query **out, error *err) {
  builder b = {.file = file, .reads_data = true, .err = err};
  const status st = build_query(&b, &(wishes){*parameters, required});
  *out = b.query;
  return st;
}

status easi_supplies(easi_file *file, const char *parameter, bool *out, error *err) {
  builder b = {.file = file, .err = err};
  const status st = build_query(&b, &(wishes){.list = {1, {parameter}}});
  *out = b.has_found;
  easi_query_destroy(b.query);
  return st;
}

bool easi_takes(const component *c, const visit *v, const double *in) {
  return c->kind->takes == NULL || c->kind->takes(c, v, in);
}

/* As in easi, a filter counts only among a component's `components`. */
status easi_visit(const component *c, const visit *v, const double *in, double *values) {
  if (c->lacking != NULL && c->lacking[0] == '\0') return refuse(v->err, c->keys, "it must give one coordinate");
  if (c->lacking != NULL) return refuse(v->err, c->keys, "it gives no '%.60s'", c->lacking);
  if (c->kind == &switch_kind) {
    for (const component *branch = c->first; branch != NULL; branch = branch->next)
      TRY(easi_visit(branch, v, in, values));
    return OK;
  }
  double mapped[EASI_MAX_VALUES], sorted[EASI_MAX_VALUES];
  if (c->kind->map != NULL) {
    TRY(c->kind->map(c, v, in, mapped));
    for (int i = 0; i < c->outputs; i++) sorted[c->place[i]] = mapped[i];
    in = sorted;
  }
  for (const component *child = c->first; child != NULL; child = child->next) {
    if (easi_takes(child, v, in)) return easi_visit(child, v, in, values);
  }
  if (c->first != NULL) return refuse(v->err, c->keys, "none of its components takes the point, in group %d", v->group);
  for (int i = 0; i < c->parameters; i++) {
    if (c->source[i] >= 0) values[i] = in[c->source[i]];
  }
  return OK;
}

status easi_evaluate(const easi_query *q, int32_t group, const double position[3], double *values, error *err) {
  return easi_visit(q->root, &(visit){group, err}, position, values);
}

void easi_query_destroy(easi_query *q) {
  while (q != NULL && q->last_made != NULL) {
    component *c = q->last_made;
    q->last_made = c->made_before;
    for (int i = 0; i < EASI_MAX_VALUES; i++) script_destroy(c->scripts[i]);
    free(c->numbers);
    free(c);
  }
  free(q);
}
