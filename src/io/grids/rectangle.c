#include "grids/rectangle.h"

#include <math.h>

rectangle rectangle_empty(void) { return (rectangle){{INFINITY, INFINITY}, {-INFINITY, -INFINITY}}; }

void rectangle_add(rectangle *r, const double point[2]) {
  for (int d = 0; d < 2; d++) {
    r->low[d] = fmin(r->low[d], point[d]);
    r->high[d] = fmax(r->high[d], point[d]);
  }
}

bool rectangle_holds(const rectangle *r, const double point[2]) {
  return point[0] >= r->low[0] && point[0] <= r->high[0] && point[1] >= r->low[1] && point[1] <= r->high[1];
}

bool rectangle_meets(const rectangle *a, const rectangle *b) {
  return a->low[0] <= b->high[0] && b->low[0] <= a->high[0] && a->low[1] <= b->high[1] && b->low[1] <= a->high[1];
}

void rectangle_net_point(const rectangle *r, int index, double point[2]) {
  const int steps[2] = {index % NET_SIDE, index / NET_SIDE};
  for (int d = 0; d < 2; d++) point[d] = r->low[d] + (r->high[d] - r->low[d]) * steps[d] / (NET_SIDE - 1);
}
