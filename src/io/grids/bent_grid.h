/* Rows of points that form a grid which is turned or gently bent. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct bent_grid {
  int64_t columns, rows; /* Two or more of each. */
  double (*points)[2];   /* Row by row. */
} bent_grid;

/* Finds the length of the rows from where the first one ends. Borrows `points`. Returns -1 if they form such a grid,
 * and otherwise the point at which they stop doing so. */
int64_t bent_grid_find(double (*points)[2], int64_t count, bent_grid *out);

/* The column and row, with fractions, of a point. Beyond the edges the outermost cells are continued. */
void bent_grid_locate(const bent_grid *l, const double point[2], double index[2]);
