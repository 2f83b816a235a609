/* examples/spectral.tg against the Laplacian of a polynomial, on a sheared box. */
#include "arguments.h"

#include <criterion/criterion.h>
#include <math.h>

enum { DEGREE = 4, P = DEGREE + 1, SIDE = 3, ELEMENTS = SIDE * SIDE * SIDE, LINE = SIDE * DEGREE + 1 };
enum { OWN_NODES = P * P * P, NODES = LINE * LINE * LINE };

extern const tg_program EXAMPLE_spectral;

/* The Jacobian of every element is `size` times this, which has determinant 1. */
static const double size = 0.25, shear[3][3] = {{1, 0.5, 0.25}, {0, 1, -0.5}, {0, 0, 1}};
static const double inverse_shear[3][3] = {{1, -0.5, -0.5}, {0, 1, 0.5}, {0, 0, 1}};

static double field(double x, double y, double z) { return x * x * x * x - 2 * x * y * y * z + z * z * z + x * y; }
static double laplacian(double x, double z) { return 12 * x * x - 4 * x * z + 6 * z; }

/* Finds a node's position. Returns its mass, or 0 on the boundary. */
static double locate(int node, double position[3]) {
  const double points[DEGREE] = {-1, -sqrt(3.0 / 7), 0, sqrt(3.0 / 7)};
  const double weights[DEGREE] = {2 * 0.1, 49.0 / 90, 32.0 / 45, 49.0 / 90};
  double mass = 1;
  position[0] = position[1] = position[2] = 0;
  for (int axis = 2; axis >= 0; axis--, node /= LINE) {
    const int at = node % LINE, centre = 2 * (at / DEGREE) + 1 - SIDE;
    for (int i = 0; i < 3; i++) position[i] += size * shear[i][axis] * (centre + points[at % DEGREE]);
    mass *= at == 0 || at == LINE - 1 ? 0 : size * weights[at % DEGREE];
  }
  return mass;
}

static void describe_element(int e, int32_t node[OWN_NODES], double metric[6][OWN_NODES]) {
  static const int pairs[6][2] = {{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {0, 2}};
  for (int n = 0; n < OWN_NODES; n++) {
    const int i = e / (SIDE * SIDE) * DEGREE + n / (P * P), j = e / SIDE % SIDE * DEGREE + n / P % P;
    node[n] = (i * LINE + j) * LINE + e % SIDE * DEGREE + n % P;
    for (int s = 0; s < 6; s++) {
      for (int k = 0; k < 3; k++) metric[s][n] += size * inverse_shear[pairs[s][0]][k] * inverse_shear[pairs[s][1]][k];
    }
  }
}

Test(spectral, gives_the_laplacian_of_a_quartic_at_inner_nodes) {
  static double u[NODES], result[NODES], metric[ELEMENTS][6][OWN_NODES];
  static int32_t node[ELEMENTS][OWN_NODES];
  double x[3];
  for (int n = 0; n < NODES; n++) locate(n, x), u[n] = field(x[0], x[1], x[2]);
  for (int e = 0; e < ELEMENTS; e++) describe_element(e, node[e], metric[e]);
  argument_set all = {.program = &EXAMPLE_spectral, .elements = ELEMENTS};
  give_values(&all, "u", NODES, u);
  give_values(&all, "result", NODES, NULL);
  give_values(&all, "metric", ELEMENTS, **metric);
  give_map(&all, "node", *node);
  run_kernel(&all, "stiffness");
  take_values(&all, "result", NODES, result);

  const double tolerance = tolerance_of(all.program) / 10;
  double total = 0, largest = 0;
  for (int n = 0; n < NODES; n++) {
    const double mass = locate(n, x), wanted = -mass * laplacian(x[0], x[2]);
    if (mass > 0) cr_assert_float_eq(result[n], wanted, tolerance, "node %d: %g, not %g", n, result[n], wanted);
    largest = fmax(largest, fabs(wanted));
    total += result[n];
  }
  cr_assert_gt(largest, 1000 * tolerance);
  cr_assert_float_eq(total, 0, 10 * tolerance, "the boundary's fluxes must balance the inside");
  free_arguments(&all);
}
