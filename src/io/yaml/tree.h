/* A YAML document as a tree whose values remember where they were written. Knows nothing of the config's keys. */
#pragma once

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { TREE_MAX_DEPTH = 16, TREE_MAX_VALUES = 1000000, TREE_MAX_ANCHORS = 1000, TREE_MAX_TEXT = 4096 };

typedef enum node_kind { NODE_EMPTY, NODE_SCALAR, NODE_LIST, NODE_MAP } node_kind;

typedef struct node {
  node_kind kind;
  int type; /* These three are the value's meaning, for whoever checks the tree to fill in. */
  int choice;
  double number;
  bool is_default;    /* It was not written, but added by the same. */
  const char *text;   /* Of a scalar. */
  const char *tag;    /* As "!Any", or NULL. Only tree_parse_tagged keeps them. */
  const char *key;    /* In the parent, if that is a map. */
  const char *origin; /* A file, or a command-line argument. */
  int64_t line;       /* From 1, or 0 outside a file. */
  int64_t count;      /* Of children. */
  struct node *parent, *next, *first, *last;
} node;

/* Owns all its nodes and their text. Starts zeroed. */
typedef struct tree {
  node *root;
  struct tree_block *blocks;
} tree;

/* Parses one document into nodes of `t` that are not yet attached to anything. Aliases become copies. Duplicate
 * keys, a second document and anything over the limits above are refused. `numbered` says that `origin` has lines. */
status tree_parse(tree *t, const char *yaml, const char *origin, bool numbered, node **out, error *err);

/* The same for a file of another program: keeps tags, and takes a list of words as a key, which becomes "[a, b]". It
 * may be nested deeper, and hold scripts. */
enum { TAGGED_MAX_DEPTH = 64, TAGGED_MAX_TEXT = 1 << 20 };
status tree_parse_tagged(tree *t, const char *yaml, const char *origin, node **out, error *err);

/* Applies "KEY.PATH=VALUE" to the root. A list's items go by index from 0, and the next free index appends. Missing
 * keys are made. The value is YAML, and `null` removes the key or item. */
status tree_set(tree *t, const char *assignment, error *err);

/* The value at a KEY.PATH, or NULL. */
const node *tree_find(const tree *t, const char *path);

/* The copy borrows the texts. Release `out` with tree_free, after a failure too. */
status tree_copy(const tree *t, tree *out, error *err);

void tree_free(tree *t);

/* These two return NULL if memory runs out. */
node *tree_node(tree *t, node_kind kind, const char *origin, int64_t line);
char *tree_text(tree *t, const char *text, size_t length);

void node_append(node *parent, const char *key, node *child);

/* Continues a hash with all the keys and values under a node. */
uint64_t node_hash(uint64_t hash, const node *n);

/* The value of a key, or NULL. `map` may be NULL. */
node *node_find(const node *map, const char *key);

/* The top of the tree that has a node. */
const node *node_root(const node *n);

/* Writes text as it must stand between the double quotes of a YAML value. */
void tree_write_escaped(FILE *stream, const char *text);

/* Like error_set, at the node's place and after its path as --set takes it: "a.yaml:7: materials.1.vp: ...". */
__attribute__((format(printf, 3, 4))) void node_error(error *err, const node *n, const char *format, ...);

/* Sets the message and evaluates to BAD_INPUT. */
#define refuse(err, n, ...) (node_error((err), (n), __VA_ARGS__), (status)BAD_INPUT)
