#pragma once

/* The weights of the values at distinct nodes in the value, at x, of the polynomial through them. */
static inline void lagrange_weights(const double *nodes, int count, double x, double *weights) {
  for (int k = 0; k < count; k++) {
    weights[k] = 1;
    for (int other = 0; other < count; other++) {
      if (other != k) weights[k] *= (x - nodes[other]) / (nodes[k] - nodes[other]);
    }
  }
}
