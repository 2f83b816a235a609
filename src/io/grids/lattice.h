/* Rows of points that form a grid which is turned or gently bent. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct lattice {
  int64_t columns, rows; /* Two or more of each. */
  double (*points)[2];   /* Row by row. */
} lattice;

/* Finds the length of the rows from where the first one ends. Borrows `points`. Returns -1 if they form a lattice,
 * and otherwise the point at which they stop doing so. */
int64_t lattice_find(double (*points)[2], int64_t count, lattice *out);

/* The column and row, with fractions, of a point. Beyond the edges the outermost cells are continued. */
void lattice_locate(const lattice *l, const double point[2], double index[2]);
