/* What a snapshot shows of a fault or of the sea surface: values at the points of a submesh, from the arrays that the
 * solver has for its faces. */
#pragma once

#include "observers/variables.h"
#include "solver/solver.h"
#include "submesh/submesh.h"

typedef struct face_values {
  const variable *variables; /* Each has one column. */
  int count;

  /* Collective. Fills a whole column after another, each with the points of this rank's items. */
  status (*read)(const model *m, const submesh *g, solver *s, float *columns, error *err);
} face_values;

extern const face_values fault_face_values, sea_face_values;

/* When a point of a face that this rank leads first slid, from its entries in the kernel's arrays of these names. NAN
 * if it has not. */
double fault_rupture_time(const model *m, const face_group *g, int64_t face, double peak_rate, double steps_locked);
