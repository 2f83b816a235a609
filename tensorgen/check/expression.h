/* A tensor expression with its names resolved and its shapes checked. */
#pragma once

#include "check/checker.h"

typedef enum term_kind { TERM_ACCESS, TERM_SUM, TERM_PRODUCT, TERM_FUNCTION, TERM_REDUCTION } term_kind;

/* A number is a product of no factors. Only a product has a scale other than 1. */
typedef struct term {
  term_kind kind;
  place where;
  double scale;
  index_set indices;        /* Those that appear in it, unless a reduction binds them. */
  index_set bound;          /* By a reduction. */
  const function *function; /* NULL in a reduction that is a sum. */
  view view;
  ARRAY(struct term *) parts;
} term;

/* One statement's indices, and a pattern for its operations. */
typedef struct statement {
  checker *k;
  const scope *s;
  index_space *space;
  op like;
} statement;

/* A tensor or the records of a pool, with subscripts. Records pass through `view`, which is a temporary whose leading
 * dimensions are the indices of `entry`, the view of the map. */
typedef struct reference {
  view view, entry;
  const tensor *pool;
} reference;

statement statement_begin(checker *k, const scope *s, place where);

/* The number of a bare index name. Its extent stays 0 until a tensor gives it one. */
int statement_index(statement *st, const node *name);

reference resolve_reference(statement *st, const node *access);

/* Adds a gather or a scatter for each record of a reference. */
void transfer_records(statement *st, const reference *r, op_kind kind, bool accumulate);

/* Adds the gathers that the expression needs. */
term *resolve_expression(statement *st, const node *n);

/* Changes the sign of each term of a sum, so that -= needs no temporary. */
term *term_negated(statement *st, term *t);
