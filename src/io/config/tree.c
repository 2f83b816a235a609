#include "config/tree.h"

#include "base/hash.h"
#include "text/text.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct tree_block {
  struct tree_block *next;
  max_align_t data[];
};

static void *tree_alloc(tree *t, size_t size) {
  struct tree_block *block = calloc(1, sizeof *block + size);
  if (block == NULL) return NULL;
  block->next = t->blocks;
  t->blocks = block;
  return block->data;
}

void tree_free(tree *t) {
  while (t->blocks != NULL) {
    struct tree_block *next = t->blocks->next;
    free(t->blocks);
    t->blocks = next;
  }
  t->root = NULL;
}

node *tree_node(tree *t, node_kind kind, const char *origin, int64_t line) {
  node *n = tree_alloc(t, sizeof *n);
  if (n != NULL) *n = (node){.kind = kind, .text = "", .origin = origin, .line = line};
  return n;
}

char *tree_text(tree *t, const char *text, size_t length) {
  char *copy = tree_alloc(t, length + 1);
  return copy == NULL ? NULL : memcpy(copy, text, length);
}

void node_append(node *parent, const char *key, node *child) {
  child->key = key;
  child->parent = parent;
  child->next = NULL;
  *(parent->last == NULL ? &parent->first : &parent->last->next) = child;
  parent->last = child;
  parent->count++;
}

uint64_t node_hash(uint64_t hash, const node *n) {
  hash = hash_bytes(hash_text(hash_text(hash, n->key), n->text), &n->count, sizeof n->count);
  for (const node *child = n->first; child != NULL; child = child->next) hash = node_hash(hash, child);
  return hash;
}

node *node_find(const node *map, const char *key) {
  if (map == NULL || map->kind != NODE_MAP) return NULL;
  node *child = map->first;
  while (child != NULL && strcmp(child->key, key) != 0) child = child->next;
  return child;
}

static void append_path(const node *n, char *path, size_t size) {
  if (n->parent == NULL) return;
  append_path(n->parent, path, size);
  if (n->parent->parent != NULL) text_append(path, size, ".");
  if (n->key != NULL) {
    text_append(path, size, "%.60s", n->key);
    return;
  }
  int64_t index = 0;
  for (const node *before = n->parent->first; before != n; before = before->next) index++;
  text_append(path, size, "%" PRId64, index);
}

void node_error(error *err, const node *n, const char *format, ...) {
  char path[256] = "", message[sizeof err->message];
  append_path(n, path, sizeof path);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  error_set(err, n->origin, n->line, "%s%s%s", path, path[0] == '\0' ? "" : ": ", message);
}

void tree_write_escaped(FILE *stream, const char *text) {
  for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c++) {
    if (*c == '"' || *c == '\\') fputc('\\', stream);
    fprintf(stream, *c < ' ' || *c == 0x7f ? "\\x%02x" : "%c", *c);
  }
}
