/* What names mean. */
#pragma once

#include "ir/tensor.h"
#include "support/names.h"
#include "syntax/tree.h"

typedef enum symbol_kind {
  SYMBOL_NUMBER,
  SYMBOL_FORMULA, /* A `def` with parameters. */
  SYMBOL_PROC,
  SYMBOL_GROUP, /* Of descriptors. */
  SYMBOL_TENSOR,
  SYMBOL_ENTRY, /* The current entry of a list, inside `each`. */
  SYMBOL_FAMILY /* Tensors that share a name and differ by a number in braces. */
} symbol_kind;

typedef struct symbol {
  const char *name;
  struct symbol *next;
  symbol_kind kind;
  int fixed;                /* How many leading subscripts of a tensor are already given. */
  double number;            /* Its value, or which member of a family it is. */
  const node *definition;   /* Of a formula, a proc or a group, ... */
  const struct scope *home; /* ... and where that stands. */
  tensor *tensor;
  const int *position; /* The values of the fixed subscripts. */
  struct symbol **members;
} symbol;

typedef struct scope {
  const struct scope *parent;
  struct scope *keeper; /* In the body of a `for` or `if`: the scope outside, which keeps new families. */
  symbol *first;        /* Of all its symbols, the newest first. */
  const symbol *linked; /* The end of that list: those of scope_link. */
  name_table defined;   /* The others. */
} scope;

/* The scope of one pass through the body of a `for` or an `if`. */
static inline scope scope_pass(scope *outer) {
  return (scope){.parent = outer, .keeper = outer->keeper ? outer->keeper : outer};
}

/* Adds a symbol that the caller keeps alive, before any is defined. */
static inline void scope_link(scope *s, symbol *added) {
  added->next = s->first;
  s->linked = s->first = added;
}

const symbol *scope_find(const scope *s, const char *name); /* Or NULL. */

/* As scope_find, but refuses an unknown name, with a suggestion. */
const symbol *scope_require(context *c, const scope *s, const char *name, place where);

/* Both return the new symbol, and refuse a name that the scope has already. */
symbol *scope_define(context *c, scope *s, const char *name, place where, symbol meaning);
symbol *scope_define_member(context *c, scope *s, const char *name, int member, place where, symbol meaning);

const symbol *family_member(const symbol *family, int member); /* Or NULL. */

/* Walk over what a name stands for in a descriptor: a family's members, or else the symbol alone. NULL is the end. */
static inline const symbol *first_meant(const symbol *named) {
  return named->kind == SYMBOL_FAMILY ? *named->members : named;
}
static inline const symbol *next_meant(const symbol *named, const symbol *last) {
  return named->kind == SYMBOL_FAMILY ? last->next : NULL;
}
