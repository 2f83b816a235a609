/* SPECFEM3D's tomography files: four lines of header, and then x, y, z, vp, vs, rho and perhaps qp and qs, in SI units.
 */
#pragma once

#include "grids/rows.h"

typedef struct tomography_header {
  double origin[3], steps[3], counts[3];
  int64_t line; /* Of the counts. */
} tomography_header;

/* If a text starts with such a header, overwrites that with blanks and returns true. */
bool tomography_take_header(char *text, tomography_header *out);

/* Refuses rows that are not the header's grid. Puts their x and y on its nodes, which is where SPECFEM takes them to
 * be. */
status tomography_place_rows(const char *path, const tomography_header *header, number_rows *rows, error *err);
