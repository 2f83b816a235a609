/* Turns a SeisSol set-up into a config, and names all that it leaves behind. docs/seissol.md has the correspondence. */
#pragma once

#include "base/error.h"

/* Each is text in lines, released with free(). */
typedef struct imported {
  char *config;    /* With the other two as comments. */
  char *omissions; /* What could not be carried over, each with its place and the reason. */
  char *remarks;   /* What was assumed, and what has no use here. */
} imported;

/* Writes nothing. The config's paths lead from `destination`. It refuses a parameter file that cannot be read, has a
 * value that makes no sense, or would lose its source or its fault. Other trouble with the files that it names is an
 * omission. Release `out` after a failure too.
 */
status seissol_import(const char *parameters, const char *destination, imported *out, error *err);

void imported_free(imported *i);
