/* Gauss's product rule of a cube, collapsed on to a tetrahedron. With n nodes along each axis it integrates polynomials
 * of degree 2n - 3 exactly. */
#pragma once

enum { QUADRATURE_MAX_NODES = 9, QUADRATURE_MAX_POINTS = 9 * 9 * 9 };

typedef struct quadrature {
  int count;
  double barycentric[QUADRATURE_MAX_POINTS][4];
  double weight[QUADRATURE_MAX_POINTS]; /* They add up to 1. */
} quadrature;

void quadrature_of_cell(int nodes, quadrature *out);
