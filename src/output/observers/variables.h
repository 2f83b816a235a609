/* The variables of a snapshot, as weighted sums of the unknowns. */
#pragma once

#include "physics/material.h"
#include "yaml/tree.h"

/* Each unknown, the pressure, and the velocity and the displacement with three columns each. */
enum { MAX_VARIABLES = COMPONENTS + 3, MAX_COLUMNS = MAX_VARIABLES + 4 };

typedef struct variable {
  const char *name, *unit; /* Static text. */
  int first, components;   /* Its columns. */
} variable;

typedef struct variables {
  int count, column_count;
  variable items[MAX_VARIABLES];
  double columns[MAX_COLUMNS][COMPONENTS];
  bool has_displacement;
  double integral_columns[MAX_COLUMNS][INTEGRALS]; /* The weights of that. */
} variables;

/* From a checked list of names. One that is given twice is taken once. */
status variables_read(const node *list, variables *out, error *err);
