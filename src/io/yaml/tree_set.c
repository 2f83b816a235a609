/* The --set option: changes one value of a tree. */
#include "yaml/tree.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* One step down a path. */
typedef struct step {
  node *child;   /* NULL if it is yet to be made. */
  size_t length; /* Of the part of the path that names it. */
} step;

/* A key may hold dots, as a station's name often does, so the longest key that fits wins. */
static step step_in_map(const node *map, const char *path) {
  step s = {NULL, strcspn(path, ".")};
  for (node *child = map->first; child != NULL; child = child->next) {
    const size_t length = strlen(child->key);
    if (length >= s.length && strncmp(child->key, path, length) == 0 && strcspn(path + length, ".") == 0) {
      s = (step){child, length};
    }
  }
  return s;
}

static status find_step(const node *parent, const char *path, const char *origin, step *out, error *err) {
  const size_t length = strcspn(path, ".");
  const char *name = parent->key == NULL ? "the item" : parent->key;
  if (length == 0) return fail_at(err, BAD_INPUT, origin, 0, "the path has an empty key; write KEY.PATH=VALUE");
  if (parent->kind == NODE_SCALAR) {
    return fail_at(err, BAD_INPUT, origin, 0, "%.60s is a single value, with nothing under it", name);
  }
  if (parent->kind == NODE_MAP) {
    *out = step_in_map(parent, path);
    if (out->child != NULL || memchr(path, '[', length) == NULL) return OK;
    return fail_at(err, BAD_INPUT, origin, 0, "write an index after a dot, as in sources.0.position");
  }
  long long index = strspn(path, "0123456789") == length ? strtoll(path, NULL, 10) : -1;
  if (index < 0 || index > parent->count) {
    return fail_at(err, BAD_INPUT, origin, 0,
                   "%.60s is a list of %" PRId64 "; name an item by its index from 0, or add one as %" PRId64, name,
                   parent->count, parent->count);
  }
  *out = (step){parent->first, length};
  for (; index > 0; index--) out->child = out->child->next;
  return OK;
}

/* Puts `value` where `old` is, or just removes `old` if the value is empty. */
static void replace(node *parent, const node *old, node *value) {
  node *child = parent->first;
  parent->first = parent->last = NULL;
  parent->count = 0;
  for (node *next = NULL; child != NULL; child = next) {
    next = child->next;
    if (child != old || value->kind != NODE_EMPTY) node_append(parent, child->key, child == old ? value : child);
  }
}

static status assign(tree *t, node *parent, const char *path, node *value, int depth, error *err) {
  if (depth > TREE_MAX_DEPTH) {
    return fail_at(err, BAD_INPUT, value->origin, 0, "nested deeper than the limit of %d levels", TREE_MAX_DEPTH);
  }
  if (parent->kind == NODE_EMPTY) parent->kind = path[0] == '0' && strcspn(path, ".") == 1 ? NODE_LIST : NODE_MAP;
  step s = {0};
  TRY(find_step(parent, path, value->origin, &s, err));
  const bool last = path[s.length] == '\0';
  if (s.child == NULL) {
    if (value->kind == NODE_EMPTY) return fail_at(err, BAD_INPUT, value->origin, 0, "there is no such key to remove");
    const char *key = tree_text(t, path, s.length);
    s.child = tree_node(t, NODE_EMPTY, value->origin, 0);
    if (key == NULL || s.child == NULL) return fail_memory(err);
    node_append(parent, parent->kind == NODE_MAP ? key : NULL, s.child);
  }
  if (!last) return assign(t, s.child, path + s.length + 1, value, depth + 1, err);
  replace(parent, s.child, value);
  return OK;
}

status tree_set(tree *t, const char *assignment, error *err) {
  char origin[128];
  snprintf(origin, sizeof origin, "--set %.100s%s", assignment, strlen(assignment) > 100 ? "..." : "");
  const char *equals = strchr(assignment, '=');
  if (equals == NULL) return fail_at(err, BAD_INPUT, origin, 0, "write KEY.PATH=VALUE, as in --set order=4");
  const char *path = tree_text(t, assignment, (size_t)(equals - assignment));
  if (path == NULL) return fail_memory(err);
  node *value = NULL;
  TRY(tree_parse(t, equals + 1, origin, false, &value, err));
  if (value->kind == NODE_EMPTY && value->text[0] == '\0') {
    return fail_at(err, BAD_INPUT, origin, 0, "the value is missing; give one, or null to remove the key");
  }
  return assign(t, t->root, path, value, 1, err);
}

const node *tree_find(const tree *t, const char *path) {
  error unused;
  step s = {t->root, 0};
  for (; s.child != NULL; path += s.length + 1) {
    if (find_step(s.child, path, NULL, &s, &unused) != OK) return NULL;
    if (path[s.length] == '\0') break;
  }
  return s.child;
}
