/* Arithmetic at compile time, and the names that depend on it. */
#pragma once

#include "check/scope.h"

double evaluate(context *c, const scope *s, const node *expression);
int evaluate_whole(context *c, const scope *s, const node *expression);

/* Applies a BINARY node's operator, and refuses a result that is not finite. */
double evaluate_operator(context *c, const node *binary, double left, double right);
double require_finite(context *c, place where, double value);

/* Refuses an ACCESS that is not a call with that many arguments. */
void require_arguments(context *c, const node *access, int count);

/* Refuses a LIST of subscripts, or NULL for none, that does not complete those that the symbol has fixed. */
void require_subscripts(context *c, const symbol *of, const node *subscripts, place where);

/* The address of the entry that a LIST of numbers names, after the subscripts that the symbol has fixed. */
int evaluate_address(context *c, const scope *s, const symbol *of, const node *subscripts, place where);

/* One subscript, checked against its dimension. */
int evaluate_position(context *c, const scope *s, const node *expression, const tensor *t, int dimension);

/* These take a NAME, and work out the member in its braces. */
const symbol *look_up(context *c, const scope *s, const node *name);
symbol *define(context *c, scope *s, const node *name, symbol meaning);
int evaluate_new_member(context *c, const scope *s, const node *name);

/* A new tensor, with the name and the extents of an ACCESS. A range stands for its length. */
tensor *declare_tensor(context *c, scope *s, const node *access, storage kind);
