/* One number that may vary in space, as a key gives it. */
#pragma once

#include "yaml/tree.h"

typedef struct value_field {
  const node *given;
  struct script *formula; /* Or NULL. */
} value_field;

/* Borrows the node. Release `out` after a failure too. */
status value_read(const node *given, value_field *out, error *err);

/* `group` is a cell's group or a fault's tag. Refuses NaN, at the key's line. Safe for threads. */
status value_at(const value_field *v, int32_t group, const double position[3], double *out, error *err);

void value_free(value_field *v);
