/* The syntax tree of a .tg file. */
#pragma once

#include "support/text.h"

/* Each line gives a node's text, then its children. A child in brackets may be NULL. */
#define NODE_KINDS(X)                                                                                                  \
  X(NUMBER)     /* */                                                                                                  \
  X(STRING)     /* the text */                                                                                         \
  X(NAME)       /* the name; [member] */                                                                               \
  X(ACCESS)     /* ; NAME, [LIST of arguments]     , [LIST of subscripts] */                                           \
  X(RANGE)      /* the variable; first, last */                                                                        \
  X(UNARY)      /* the operator; operand */                                                                            \
  X(BINARY)     /* the operator; left, right */                                                                        \
  X(CHOICE)     /* ; condition, then, otherwise */                                                                     \
  X(REDUCTION)  /* sum, max or min; LIST of indices, operand */                                                        \
  X(LIST)       /* ; items */                                                                                          \
  X(BLOCK)      /* ; statements */                                                                                     \
  X(INCLUDE)    /* the path */                                                                                         \
  X(PARAM)      /* the name; default */                                                                                \
  X(DEF)        /* the name; [LIST of parameters], value */                                                            \
  X(REQUIRE)    /* the message; condition */                                                                           \
  X(CONST)      /* ; ACCESS, then a formula, a LIST of values, a STRING that names a file, or a BLOCK of entries */    \
  X(ENTRY)      /* =, += or -=; LIST of subscripts, value */                                                           \
  X(DECLARE)    /* the storage; DECLARATORs */                                                                         \
  X(DECLARATOR) /* padded, interleaved, like or nothing; ACCESS, [NAME] */                                             \
  X(MODULE)     /* the name; BLOCK */                                                                                  \
  X(PROC)       /* the name; LIST of parameters, BLOCK */                                                              \
  X(KERNEL)     /* ; NAME, LIST of DESCRIPTORs, BLOCK */                                                               \
  X(ADJOINT)    /* ; NAME, LIST of DESCRIPTORs, NAME of the kernel */                                                  \
  X(GROUP)      /* the name; LIST of DESCRIPTORs */                                                                    \
  X(DESCRIPTOR) /* the mode; LIST of tensors, [LIST of maps]. Or only the name of a group */                           \
  X(FOR)        /* ; LIST of RANGEs, BLOCK */                                                                          \
  X(IF)         /* ; condition, BLOCK, [BLOCK] */                                                                      \
  X(WHEN)       /* ; NAME, BLOCK */                                                                                    \
  X(EACH)       /* the entry's name; NAME, BLOCK */                                                                    \
  X(ALIAS)      /* ; NAME, ACCESS */                                                                                   \
  X(LET)        /* ; ACCESS, value */                                                                                  \
  X(ASSIGN)     /* =, += or -=; ACCESS, value */                                                                       \
  X(CALL)       /* ; ACCESS */

#define NODE_ENUM(name) NODE_##name,
typedef enum node_kind { NODE_KINDS(NODE_ENUM) } node_kind;

/* Every use of a name in an expression is an ACCESS. Its second child holds what stands in parentheses: the
 * arguments of a function, or the map through which a pool is reached. */
enum { ACCESS_NAME, ACCESS_ARGUMENTS, ACCESS_SUBSCRIPTS };

typedef struct node {
  node_kind kind;
  place where;
  const char *text;
  double number;
  ARRAY(struct node *) children;
} node;

node *node_new(context *c, node_kind kind, place where, const char *word);
node *node_add(context *c, node *parent, node *added); /* Returns the parent. */

static inline const node *child(const node *n, int i) { return i < n->children.count ? n->children.at[i] : NULL; }
bool node_is(const node *n, const char *word);

/* The name, if the node is a name with nothing after it; else NULL. */
const char *node_bare_name(const node *n);

void tree_print(text *out, const node *n);
