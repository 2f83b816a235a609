#include "syntax/tree.h"

#include <string.h>

node *node_new(context *c, node_kind kind, place where, const char *word) {
  node *n = NEW(c, node, 1);
  *n = (node){.kind = kind, .where = where, .text = word == NULL ? "" : word};
  return n;
}

node *node_add(context *c, node *parent, node *added) {
  PUSH(c, parent->children, added);
  return parent;
}

bool node_is(const node *n, const char *word) { return strcmp(n->text, word) == 0; }

const char *node_bare_name(const node *n) {
  if (n->kind != NODE_ACCESS || child(n, ACCESS_ARGUMENTS) != NULL || child(n, ACCESS_SUBSCRIPTS) != NULL) return NULL;
  return child(child(n, ACCESS_NAME), 0) == NULL ? child(n, ACCESS_NAME)->text : NULL;
}

static void print(text *out, const node *n, int depth) {
#define NODE_NAME_TEXT(name) #name,
  static const char *const kinds[] = {NODE_KINDS(NODE_NAME_TEXT)};
  if (n->kind == NODE_NUMBER || node_bare_name(n) != NULL) {
    put(out, "%s", n->kind == NODE_NUMBER ? n->text : node_bare_name(n));
    return;
  }
  descend(out->owner, n->where);
  put(out, "(%s%s%s", kinds[n->kind], n->text[0] != '\0' ? " " : "", n->text);
  const bool block = n->kind == NODE_BLOCK;
  for (int i = 0; i < n->children.count; i++) {
    if (child(n, i) == NULL) continue;
    put(out, "%s%*s", block ? "\n" : "", block ? 2 * depth + 2 : 1, "");
    print(out, child(n, i), depth + block);
  }
  put(out, ")");
  ascend(out->owner);
}

void tree_print(text *out, const node *n) {
  print(out, n, 0);
  put(out, "\n");
}
