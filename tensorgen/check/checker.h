/* The checker's state, and the parts of the checker as they see each other. */
#pragma once

#include "check/check.h"
#include "check/number.h"

enum { MAX_REGION_DEPTH = 3 };

typedef struct checker {
  context *c;
  program *program;
  const check_options *options;
  const char *prefix;      /* Of kernel names, from the modules around. */
  name_table kernel_names; /* Those that are taken, by adjoints too. */

  const symbol *constant; /* The one whose entries are being given, or NULL. */

  kernel *kernel; /* The one being built, or NULL. */
  int regions;    /* How many `when` and `each` blocks it has so far. */
  int depth;      /* How many of them are open: these, from the outermost. */
  struct {
    int number;
    const tensor *list; /* NULL for a condition. */
    op_kind kind;
  } open[MAX_REGION_DEPTH];
} checker;

static inline int current_region(const checker *k) { return k->depth == 0 ? 0 : k->open[k->depth - 1].number; }

/* statement.c */
void check_block(checker *k, scope *s, const node *block);

/* constant.c */
void check_constant(checker *k, scope *s, const node *n);
void check_entry(checker *k, const scope *s, const node *n);

/* groups.c: a LIST of DESCRIPTORs, with each group replaced by its own. */
typedef struct written_descriptor {
  const node *node;
  const scope *scope; /* Where its names are looked up. */
  bool grouped;
} written_descriptor;
typedef ARRAY(written_descriptor) written_descriptors;
written_descriptors expand_groups(context *c, const scope *s, const node *list);

/* kernel.c */
void check_kernel(checker *k, const scope *s, const node *n);
void check_region(checker *k, const scope *s, const node *n);
tensor *kernel_tensor(const checker *k, tensor *named, place where); /* The kernel's own copy of an argument. */

const char *kernel_name(checker *k, const scope *s, const node *name);     /* With its modules and its member. */
const char *new_kernel_name(checker *k, const scope *s, const node *name); /* The same, but refuses one in use. */
access_mode mode_named(const node *n); /* Of a DESCRIPTOR; 0 if its word is no mode. */

/* adjoint.c */
void check_adjoint(checker *k, const scope *s, const node *n);

/* assignment.c: a LET or an ASSIGN */
void check_assignment(checker *k, scope *s, const node *n);

/* effects.c: holds a finished kernel to its descriptors and to the rules of lists. */
void check_effects(context *c, const kernel *k);
