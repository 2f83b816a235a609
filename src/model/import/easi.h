/* Evaluates SeisSol's materials, written for the library easi, as far as they depend only on the group and the height.
 */
#pragma once

#include "seissol/easi_file.h"

enum { EASI_MAX_VALUES = 48 };
enum { EASI_OTHER_GROUPS = -1 };

/* offset + slope * z */
typedef struct easi_value {
  const char *name;
  double offset, slope;
  bool is_lateral; /* It depends on x or y as well. */
} easi_value;

/* Named values, in the order of their names. */
typedef struct easi_values {
  int count;
  easi_value list[EASI_MAX_VALUES];
  const node *grid; /* Or they come from this `file` of an !ASAGI, at the point's own x, y and z. */
} easi_values;

typedef struct easi_layer {
  double top, bottom; /* Either may be infinite. */
  bool is_covered;    /* Some component takes it. */
  easi_values values;
} easi_layer;

/* The layer of a group that begins just below a height, in which every value is linear in z. Fails with BAD_INPUT at
 * the component that stands in the way. */
status easi_layer_below(easi_file *file, int32_t group, double top, easi_layer *out, error *err);

const easi_value *easi_find(const easi_values *values, const char *name); /* Or NULL. */
