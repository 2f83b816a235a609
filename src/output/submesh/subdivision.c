/* Freudenthal's subdivision: the simplex is the part n >= a0 >= a1 >= a2 >= 0 of a stack of unit cubes, and each path
 * along the edges of a cube, from its lowest corner to its highest, spans one part. */
#include "submesh/subdivision.h"

#include <math.h>

/* The orders in which a path takes the axes. The first two serve a square, and every second one is odd. */
static const int paths[6][3] = {{0, 1, 2}, {1, 0, 2}, {1, 2, 0}, {2, 1, 0}, {2, 0, 1}, {0, 2, 1}};

static bool weigh(const int at[3], int divisions, double weights[4]) {
  const int steps[4] = {divisions - at[0], at[0] - at[1], at[1] - at[2], at[2]};
  for (int k = 0; k < 4; k++) weights[k] = (double)steps[k] / divisions;
  return steps[0] >= 0 && steps[1] >= 0 && steps[2] >= 0;
}

int subdivision_point(const subdivision *l, const double *weights) {
  for (int p = 0; p < l->point_count; p++) {
    double distance = 0;
    for (int k = 0; k < l->corners; k++) distance += fabs(l->weights[p][k] - weights[k]);
    if (distance < 1e-9) return p;
  }
  return -1;
}

static void add_part(subdivision *l, int divisions, const int lowest[3], int path) {
  int at[3] = {lowest[0], lowest[1], lowest[2]}, points[4] = {0};
  double weights[4][4] = {{0}};
  for (int k = 0; k < l->corners; k++) {
    if (k > 0) at[paths[path][k - 1]]++;
    if (!weigh(at, divisions, weights[k])) return;
  }
  for (int k = 0; k < l->corners; k++) {
    points[k] = subdivision_point(l, weights[k]);
    if (points[k] >= 0) continue;
    points[k] = l->point_count++;
    for (int c = 0; c < 4; c++) l->weights[points[k]][c] = weights[k][c];
  }
  for (int k = 0; k < l->corners; k++) l->parts[l->part_count][k] = points[subdivision_corner(k, path % 2 == 1)];
  l->part_count++;
}

void subdivision_make(int corners, int divisions, subdivision *out) {
  *out = (subdivision){.corners = corners};
  const int layers = corners == 4 ? divisions : 1;
  const int path_count = corners == 4 ? 6 : 2;
  for (int cube = 0; cube < divisions * divisions * layers; cube++) {
    const int lowest[3] = {cube % divisions, cube / divisions % divisions, cube / (divisions * divisions)};
    for (int path = 0; path < path_count; path++) add_part(out, divisions, lowest, path);
  }
}
