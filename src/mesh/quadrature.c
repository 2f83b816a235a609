#include "mesh/quadrature.h"

#include <math.h>

/* On the interval from 0 to 1, by Newton's method. */
static void gauss_legendre(int count, double node[QUADRATURE_MAX_NODES], double weight[QUADRATURE_MAX_NODES]) {
  for (int i = 0; i < count; i++) {
    double x = cos(M_PI * (i + 0.75) / (count + 0.5));
    double slope = 1;
    for (int round = 0; round < 8; round++) {
      double value = 1, before = 0;
      for (int n = 1; n <= count; n++) {
        const double next = ((2 * n - 1) * x * value - (n - 1) * before) / n;
        before = value;
        value = next;
      }
      slope = count * (x * value - before) / (x * x - 1);
      x -= value / slope;
    }
    node[i] = (1 + x) / 2;
    weight[i] = 1 / ((1 - x * x) * slope * slope);
  }
}

void quadrature_of_cell(int nodes, quadrature *out) {
  double node[QUADRATURE_MAX_NODES] = {0}, weight[QUADRATURE_MAX_NODES] = {0};
  gauss_legendre(nodes, node, weight);
  out->count = nodes * nodes * nodes;
  for (int i = 0; i < out->count; i++) {
    double *barycentric = out->barycentric[i];
    barycentric[3] = 1;
    out->weight[i] = 6;
    for (int d = 0, rest = i; d < 3; d++, rest /= nodes) {
      out->weight[i] *= weight[rest % nodes] * barycentric[3];
      barycentric[d] = node[rest % nodes] * barycentric[3];
      barycentric[3] -= barycentric[d];
    }
  }
}
