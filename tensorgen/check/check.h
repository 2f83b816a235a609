/* Turns a syntax tree into the linear IR: works out the constants, unrolls repetition, inlines procs, checks shapes
 * and access descriptors, and splits each statement into products of any length, functions and reductions. */
#pragma once

#include "ir/program.h"
#include "support/text.h"

typedef struct check_options {
  const parameter *parameters; /* Values that replace a `param`'s default. */
  int parameter_count;
  text *trees; /* If not NULL, gets the syntax tree of each file. */
} check_options;

program *check_program(context *c, const source *file, const check_options *options);
