#include "yaml/tree.h"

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

static node *copy_node(tree *t, const node *n) {
  node *copy = tree_alloc(t, sizeof *copy);
  if (copy == NULL) return NULL;
  *copy = *n;
  copy->first = copy->last = NULL;
  copy->count = 0;
  for (const node *child = n->first; child != NULL; child = child->next) {
    node *next = copy_node(t, child);
    if (next == NULL) return NULL;
    node_append(copy, child->key, next);
  }
  return copy;
}

status tree_copy(const tree *t, tree *out, error *err) {
  *out = (tree){0};
  out->root = copy_node(out, t->root);
  return out->root != NULL ? OK : fail_memory(err);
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

const node *node_root(const node *n) {
  while (n->parent != NULL) n = n->parent;
  return n;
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

/* The code of the character at `c`, and its bytes, if it might not be read back as it is. Or else 0. */
static unsigned code_to_escape(const unsigned char *c, int *bytes) {
  *bytes = 1;
  if (c[0] < ' ' || c[0] == 0x7F) return c[0];
  unsigned code = 0;
  int length = 2;
  if (c[0] == 0xC2 && text_continues_letter(c[1])) code = c[1];
  if (c[0] >> 4 == 0xE && text_continues_letter(c[1]) && text_continues_letter(c[2])) {
    code = (c[0] & 0xFU) << 12 | (c[1] & 0x3FU) << 6 | (c[2] & 0x3FU);
    length = 3;
  }
  const bool is_control = code > 0 && code < 0xA0;
  const bool ends_line = code == 0x2028 || code == 0x2029;
  if (!is_control && !ends_line && code < 0xFFFE && text_look_alike((const char *)c, &(char){0}) == 1) return 0;
  *bytes = length;
  return code;
}

void tree_write_escaped(FILE *stream, const char *text) {
  int bytes = 1;
  for (const unsigned char *c = (const unsigned char *)text; *c != '\0'; c += bytes) {
    const unsigned code = code_to_escape(c, &bytes);
    if (*c == '"' || *c == '\\') fputc('\\', stream);
    if (code == 0) {
      fputc(*c, stream);
    } else {
      fprintf(stream, code <= 0xFF ? "\\x%02x" : "\\u%04x", code);
    }
  }
}
