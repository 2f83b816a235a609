/* examples/modal.tg against plane waves in a periodic unit box, cut into cubes of six tetrahedra. */
#include "arguments.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ORDER = 4, MODES = 20, GAUSS = 5, POINTS = GAUSS * GAUSS * GAUSS, MAX_SIDE = 6, MAX_CELLS = 6 * 6 * 6 * 6 };

extern const tg_program EXAMPLE_modal;

static const double rho = 2, lambda = 4, mu = 2, vp = 2, vs = 1;
static const int stress_of[3][3] = {{0, 3, 5}, {3, 1, 4}, {5, 4, 2}};

typedef double matrix[9][9];

/* n[0] A + n[1] B + n[2] C */
static void jacobian(const double n[3], matrix a) {
  memset(a, 0, sizeof(matrix));
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) {
      a[i][6 + j] -= lambda * n[j];
      a[stress_of[i][j]][6 + i] -= (i == j ? 2 : 1) * mu * n[j];
      a[6 + i][stress_of[i][j]] -= n[j] / rho;
    }
  }
}

static void square(matrix a, matrix result) {
  memset(result, 0, sizeof(matrix));
  for (int n = 0; n < 9 * 9 * 9; n++) result[n / 81][n / 9 % 9] += a[n / 81][n % 9] * a[n % 9][n / 9 % 9];
}

/* `gradient` is of the barycentric coordinate that is 0 on the face. Along the normal, the Jacobian has the
 * eigenvalues 0, +-vs and +-vp, so its absolute value is a polynomial in it. */
static void upwind(const double gradient[3], matrix own, matrix other) {
  const double length = hypot(gradient[0], hypot(gradient[1], gradient[2]));
  const double quartic = (1 / vp - 1 / vs) / (vp * vp - vs * vs), quadratic = 1 / vs - quartic * vs * vs;
  matrix a, second, fourth;
  jacobian((double[3]){-gradient[0] / length, -gradient[1] / length, -gradient[2] / length}, a);
  square(a, second);
  square(second, fourth);
  for (int i = 0; i < 9; i++) {
    for (int j = 0; j < 9; j++) {
      const double absolute = quadratic * second[i][j] + quartic * fourth[i][j];
      own[i][j] = -3 * length * (a[i][j] + absolute) / 2;
      other[i][j] = -3 * length * (a[i][j] - absolute) / 2;
    }
  }
}

/* A P wave along (1, 1, 0), and an S wave along z that moves along x. */
static void waves(const double x[3], double time, double q[9]) {
  const double n[3] = {M_SQRT1_2, M_SQRT1_2, 0}, p = sin(2 * M_PI * (x[0] + x[1] - M_SQRT2 * vp * time));
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) q[stress_of[i][j]] = -(lambda * (i == j) + 2 * mu * n[i] * n[j]) / vp * p;
    q[6 + i] = n[i] * p;
  }
  const double s = cos(2 * M_PI * (x[2] - vs * time));
  q[6] += s;
  q[5] -= mu / vs * s;
}

/* By the three-term recurrence, which the example does not use. */
static double jacobi(int degree, double alpha, double x) {
  double before = 1, now = ((alpha + 2) * x + alpha) / 2;
  for (int n = 2; n <= degree; n++) {
    const double c = 2 * n + alpha;
    const double next = (c - 1) * (c * (c - 2) * x + alpha * alpha) * now - 2 * (n + alpha - 1) * (n - 1) * c * before;
    before = now;
    now = next / (2 * n * (n + alpha) * (c - 2));
  }
  return degree == 0 ? 1 : now;
}

typedef struct point {
  double reference[3], weight, basis[MODES];
} point;

/* Gauss's rule, collapsed on to the tetrahedron, for a mean. */
static point quadrature_point(int number) {
  const double near = sqrt(5 - 2 * sqrt(10.0 / 7)) / 3, far = sqrt(5 + 2 * sqrt(10.0 / 7)) / 3;
  const double heavy = (322 + 13 * sqrt(70)) / 900, light = (322 - 13 * sqrt(70)) / 900;
  const double at[GAUSS] = {-far, -near, 0, near, far}, weight[GAUSS] = {light, heavy, 128.0 / 225, heavy, light};
  const int u = number % GAUSS, v = number / GAUSS % GAUSS, w = number / (GAUSS * GAUSS);
  const double layer = (1 - at[w]) / 2, line = layer * (1 - at[v]) / 2;
  point p = {.reference = {line * (1 + at[u]) / 2, layer - line, 1 - layer},
             .weight = 0.75 * weight[u] * weight[v] * weight[w] * line * layer};
  for (int degree = 0, mode = 0; degree < ORDER; degree++) {
    for (int i = degree; i >= 0; i--) {
      for (int j = degree - i; j >= 0; j--) {
        p.basis[mode++] = sqrt((2 * i + 1) * (i + j + 1) * (2 * degree + 3) / 3.0) * jacobi(i, 0, at[u]) *
                          pow(line, i) * jacobi(j, 2 * i + 1, at[v]) * pow(layer, j) *
                          jacobi(degree - i - j, 2 * (i + j + 1), at[w]);
      }
    }
  }
  return p;
}

/* From one vertex of a cell to the next is one step along an axis, so neighbours agree on the order in a face. */
typedef struct cell {
  int vertex[4][3];
  double gradient[4][3];
} cell;

static cell cell_in_box(int side, int number) {
  const int first = number % 3, second = (first + 1 + number / 3 % 2) % 3, cube = number / 6;
  const int axes[3] = {first, second, 3 - first - second};
  cell c = {.vertex = {{cube % side, cube / side % side, cube / (side * side)}}};
  for (int v = 0; v < 3; v++) {
    memcpy(c.vertex[v + 1], c.vertex[v], sizeof c.vertex[v]);
    c.vertex[v + 1][axes[v]]++;
    c.gradient[v][axes[v]] -= side;
    c.gradient[v + 1][axes[v]] += side;
  }
  return c;
}

/* Faces meet where their centres do. */
static void connect(int side, int32_t *own, int32_t *other) {
  static int32_t first_at[27 * MAX_SIDE * MAX_SIDE * MAX_SIDE];
  memset(first_at, -1, sizeof first_at);
  for (int32_t face = 0; face < 24 * side * side * side; face++) {
    const cell c = cell_in_box(side, face / 4);
    int centre = 0;
    for (int i = 0; i < 3; i++) {
      const int sum = c.vertex[0][i] + c.vertex[1][i] + c.vertex[2][i] + c.vertex[3][i] - c.vertex[face % 4][i];
      centre = centre * 3 * side + sum % (3 * side);
    }
    own[face] = face;
    other[face] = first_at[centre];
    if (other[face] >= 0) other[other[face]] = face;
    first_at[centre] = face;
  }
}

static void give_mesh(argument_set *all, int side) {
  static matrix star[MAX_CELLS][3], own_flux[MAX_CELLS][4], other_flux[MAX_CELLS][4];
  static int32_t own[4 * MAX_CELLS], other[4 * MAX_CELLS];
  for (int n = 0; n < all->elements; n++) {
    const cell c = cell_in_box(side, n);
    for (int m = 0; m < 3; m++) jacobian(c.gradient[m + 1], star[n][m]);
    for (int f = 0; f < 4; f++) upwind(c.gradient[f], own_flux[n][f], other_flux[n][f]);
  }
  connect(side, own, other);
  give_values(all, "star", all->elements, ***star);
  give_values(all, "own_flux", all->elements, ***own_flux);
  give_values(all, "other_flux", all->elements, ***other_flux);
  give_map(all, "own", own);
  give_map(all, "other", other);
}

/* The root mean square of the waves less q. Adds their projection to `projection`. Either may be NULL. */
static double compare(int side, double time, double q[][9][MODES], double (*projection)[9][MODES]) {
  const int cells = 6 * side * side * side;
  double sum = 0;
  for (int i = 0; i < POINTS; i++) {
    const point p = quadrature_point(i);
    for (int n = 0; n < cells; n++) {
      const cell c = cell_in_box(side, n);
      double x[3], gap[9];
      for (int axis = 0; axis < 3; axis++) {
        x[axis] = (double)c.vertex[0][axis] / side;
        for (int m = 0; m < 3; m++) x[axis] += p.reference[m] * (c.vertex[m + 1][axis] - c.vertex[0][axis]) / side;
      }
      waves(x, time, gap);
      for (int u = 0; u < 9; u++) {
        for (int r = 0; q != NULL && r < MODES; r++) gap[u] -= q[n][u][r] * p.basis[r];
        for (int r = 0; projection != NULL && r < MODES; r++) projection[n][u][r] += p.weight * gap[u] * p.basis[r];
        sum += p.weight * gap[u] * gap[u];
      }
    }
  }
  return sqrt(sum / cells);
}

/* The error at a time when the P wave has gone 0.42 of its length, relative to the waves. */
static double error_of(int side, bool fused) {
  static double q[MAX_CELLS][9][MODES];
  const double end = 0.15, step = end / (12 * side);
  argument_set all = {.program = &EXAMPLE_modal, .elements = 6 * side * side * side};
  memset(q, 0, sizeof q);
  const double size = compare(side, 0, NULL, q);
  give_mesh(&all, side);
  give_values(&all, "q", all.elements, **q);
  give_values(&all, "integral", all.elements, NULL);
  give_values(&all, "traces", 4 * all.elements, NULL);
  give_values(&all, "step", 1, &step);
  for (int n = 0; n < 12 * side; n++) {
    static const char *const parts[] = {"time", "volume", "local"};
    for (int i = 0; i < (fused ? 1 : 3); i++) run_kernel(&all, fused ? "cell" : parts[i]);
    run_kernel(&all, "neighbour");
  }
  take_values(&all, "q", all.elements, **q);
  free_arguments(&all);
  return compare(side, end, q, NULL) / size;
}

Test(modal, plane_waves_converge_at_the_order) {
  const double coarse = error_of(MAX_SIDE / 2, true), fine = error_of(MAX_SIDE, true), rate = log2(coarse / fine);
  cr_log_info("errors %.2e and %.2e: order %.2f", coarse, fine, rate);
  cr_assert_lt(fine, 3e-3);
  cr_assert_float_eq(rate, ORDER, 0.3);
}

Test(modal, the_cell_kernel_is_time_volume_and_local) {
  cr_assert_float_eq(error_of(2, false), error_of(2, true), tolerance_of(&EXAMPLE_modal));
}
