#include "solver/device/points.h"

#include <assert.h>

enum { MAX_ARGUMENTS = 8 };

void points_call(const tg_program *points, const char *kernel, const points_argument *given) {
  const tg_kernel *k = tg_find_kernel(points, kernel);
  void *arguments[MAX_ARGUMENTS] = {0};
  for (; given->name != NULL; given++) {
    const int position = tg_find_argument(k, given->name);
    assert(position >= 0 && position < MAX_ARGUMENTS);
    arguments[position] = (void *)given->data;
  }
  k->run(arguments, 0, 1);
}

void points_basis(const tg_program *points, const double barycentric[4], double *basis) {
  points_call(points, "basis", (points_argument[]){{"barycentric", barycentric}, {"basis", basis}, {0}});
}

void points_basis_slope(const tg_program *points, const double barycentric[4], const double direction[4],
                        double *basis) {
  points_call(points, "basis_slope",
              (points_argument[]){{"barycentric", barycentric}, {"direction", direction}, {"basis", basis}, {0}});
}

void points_delta(const tg_program *points, const double barycentric[4], double volume, double *delta) {
  points_call(points, "delta",
              (points_argument[]){{"barycentric", barycentric}, {"volume", &volume}, {"delta", delta}, {0}});
}

void points_evaluate(const tg_program *points, const double barycentric[4], const double *q,
                     double values[COMPONENTS]) {
  points_call(points, "evaluate", (points_argument[]){{"barycentric", barycentric}, {"q", q}, {"values", values}, {0}});
}

void points_nodes(const tg_program *points, double (*nodes)[4]) {
  points_call(points, "nodes", (points_argument[]){{"nodes", nodes}, {0}});
}

void points_interpolate(const tg_program *points, const double *nodal, double *q) {
  points_call(points, "interpolate", (points_argument[]){{"nodal", nodal}, {"q", q}, {0}});
}
