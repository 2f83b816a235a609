#include "grids/bent_grid.h"

#include "base/numbers.h"

#include <math.h>

enum { MOST_ITERATIONS = 50 };

/* Positive if the path a, b, c turns left. */
static double turn(const double a[2], const double b[2], const double c[2]) {
  return (b[0] - a[0]) * (c[1] - b[1]) - (b[1] - a[1]) * (c[0] - b[0]);
}

/* Whether the step to point i has the direction of the first step, and so stays in its row. */
static bool goes_on(double (*points)[2], int64_t i) {
  const double *a = points[i - 1];
  const double *b = points[i];
  return (b[0] - a[0]) * (points[1][0] - points[0][0]) + (b[1] - a[1]) * (points[1][1] - points[0][1]) > 0;
}

int64_t bent_grid_find(double (*points)[2], int64_t count, bent_grid *out) {
  if (count < 4) return count - 1;
  int64_t columns = 2;
  while (columns < count && goes_on(points, columns)) columns++;
  if (count / columns < 2) return count - 1;
  *out = (bent_grid){columns, count / columns, points};
  const double sense = turn(points[0], points[1], points[columns + 1]);
  for (int64_t i = 0; i + columns + 1 < count; i++) {
    if (i % columns == columns - 1) continue;
    const double *around[4] = {points[i], points[i + 1], points[i + columns + 1], points[i + columns]};
    for (int k = 0; k < 4; k++) {
      if (!(turn(around[k], around[(k + 1) % 4], around[(k + 2) % 4]) * sense > 0)) return i + columns + 1;
    }
  }
  return count % columns == 0 ? -1 : count - 1;
}

/* Newton's method on the bilinear map of whichever cell the estimate is in. */
void bent_grid_locate(const bent_grid *l, const double point[2], double index[2]) {
  const double last[2] = {(double)l->columns - 2, (double)l->rows - 2};
  const double wanted[2] = {point[0], point[1]};
  for (int d = 0; d < 2; d++) index[d] = (last[d] + 1) / 2;
  for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    double cell[2], inside[2], along[2], across[2], miss[2];
    for (int d = 0; d < 2; d++) {
      cell[d] = clamp_real(floor(index[d]), 0, last[d]);
      inside[d] = clamp_real(index[d] - cell[d], 0, 1);
    }
    double(*low)[2] = l->points + (int64_t)cell[1] * l->columns + (int64_t)cell[0], (*high)[2] = low + l->columns;
    for (int d = 0; d < 2; d++) {
      along[d] = (1 - inside[1]) * (low[1][d] - low[0][d]) + inside[1] * (high[1][d] - high[0][d]);
      across[d] = (1 - inside[0]) * (high[0][d] - low[0][d]) + inside[0] * (high[1][d] - low[1][d]);
      miss[d] = wanted[d] - low[0][d] - inside[0] * (low[1][d] - low[0][d]) - inside[1] * across[d];
    }
    const double area = along[0] * across[1] - along[1] * across[0];
    const double next[2] = {cell[0] + inside[0] + (miss[0] * across[1] - miss[1] * across[0]) / area,
                            cell[1] + inside[1] + (along[0] * miss[1] - along[1] * miss[0]) / area};
    const double step = fabs(next[0] - index[0]) + fabs(next[1] - index[1]);
    for (int d = 0; d < 2; d++) index[d] = next[d];
    if (!(step > 1e-10)) return;
  }
}
