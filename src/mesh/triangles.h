/* Searches among many triangles, as for the nearest to a point. */
#pragma once

#include "mesh/geometry.h"

/* One whose corners are equal is a point. */
typedef struct triangle {
  double corner[3][3];
} triangle;

triangle triangle_of_point(const double position[3]);
triangle triangle_of_side(const mesh *m, local_index side);
double triangle_distance(const triangle *t, const double point[3]);

typedef struct triangle_tree {
  triangle *triangles;
  int64_t count;
  bounds *boxes;
} triangle_tree;

/* Borrows the triangles, and reorders them. Release `out` with triangle_tree_free, after a failure too. */
status triangle_tree_create(triangle *triangles, int64_t count, triangle_tree *out, error *err);

/* `measure` gives a number for a triangle, and `bound` one that is no greater than that of any triangle in a box. */
typedef struct triangle_query {
  double (*bound)(const void *context, const bounds *box);
  double (*measure)(void *context, const triangle *t);
  void *context;
} triangle_query;

/* The least measure, or `limit` if that is less. */
double triangle_tree_least(const triangle_tree *tree, const triangle_query *query, double limit);

/* At most `limit`. Its bits do not depend on the order of the triangles. */
double triangle_tree_distance(const triangle_tree *tree, const double point[3], double limit);

void triangle_tree_free(triangle_tree *tree);
