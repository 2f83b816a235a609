#include "physics/spread.h"

#include "base/alloc.h"
#include "base/numbers.h"
#include "base/vector.h"
#include "mesh/geometry.h"
#include "mesh/quadrature.h"
#include "solver/problem.h"

#include <stdlib.h>
#include <string.h>

/* In longest edges. A smaller ball averages over less of the cells' error, and a larger one has more of a wave in it
 * than the fit can follow. These are the best for cells that just resolve the pulse. */
static const double RADII[MAX_ORDER + 1] = {[MIN_ORDER] = 0.7, 0.7, 0.68, 0.54, 0.42, 0.35};

enum { LOW_DEGREE = 3, HIGH_DEGREE = 5, MOST_TERMS = 56, MOST_NODES = 84, POWERS = 2 * HIGH_DEGREE + 1 };

/* The products of powers of x and y. */
enum { MOST_PAIRS = POWERS * (POWERS + 1) / 2 };

/* Samples are taken so many at a time: into the moments, and through a polynomial. */
enum { COMBINED = 4, GROUP = 8 };

/* The sizes of a sound fit's weights add up to about 3 in a whole ball, and to 10 in a corner. */
static const double MOST_WEIGHT = 100;

/* A point of the quadrature that lies in the ball. */
typedef struct sample {
  double at[3], weight;
  double slope[3]; /* Of the weight, by the centre's place in m. */
  int64_t cell;
  int point;
} sample;

struct spreader {
  int order, nodes, shapes, degree, terms;
  int powers[MOST_TERMS][3]; /* Of x, y and z in each term of the fit. */
  int term_of[HIGH_DEGREE + 1][HIGH_DEGREE + 1][HIGH_DEGREE + 1];
  quadrature rule;
  double lagrange[QUADRATURE_MAX_POINTS][MOST_NODES]; /* The polynomial of each node, at each point. */
  sample *samples;
  int64_t count, capacity;
  double unit_steps[3][3]; /* A metre along x, y and z, in the axes of the fit. */
};

/* The triples of whole numbers, by rising sum. */
static void triple(int index, int out[3]) {
  for (int sum = 0;; sum++) {
    for (int a = 0; a <= sum; a++) {
      if (index <= sum - a) {
        memcpy(out, (int[]){a, index, sum - a - index}, sizeof(int[3]));
        return;
      }
      index -= sum - a + 1;
    }
  }
}

static void node_steps(int order, int node, int steps[4]) {
  triple(node, steps);
  steps[3] = order - 1 - steps[0] - steps[1] - steps[2];
}

void spread_node(int order, int node, double barycentric[4]) {
  int steps[4];
  node_steps(order, node, steps);
  for (int v = 0; v < 4; v++) barycentric[v] = (double)steps[v] / (order - 1);
}

double spread_radius(int order, double longest_edge) { return RADII[order] * longest_edge; }

static double lagrange(int order, const int steps[4], const double barycentric[4]) {
  double product = 1;
  for (int v = 0; v < 4; v++) {
    for (int k = 0; k < steps[v]; k++) product *= ((order - 1) * barycentric[v] - k) / (k + 1);
  }
  return product;
}

/* By the product rule. */
static void lagrange_slopes(int order, const int steps[4], const double barycentric[4], const cell_geometry *g,
                            double slopes[3]) {
  double product = 1;
  memset(slopes, 0, 3 * sizeof *slopes);
  for (int v = 0; v < 4; v++) {
    for (int k = 0; k < steps[v]; k++) {
      const double own = ((order - 1) * barycentric[v] - k) / (k + 1);
      for (int d = 0; d < 3; d++) slopes[d] = slopes[d] * own + product * (order - 1) * g->gradient[v][d] / (k + 1);
      product *= own;
    }
  }
}

void spread_point_slopes(int order, const mesh *cells, mesh_point place, double *slopes) {
  const cell_geometry g = mesh_cell_geometry(cells, place.cell);
  const int nodes = spread_node_count(order);
  for (int node = 0; node < nodes; node++) {
    int steps[4];
    double own[3];
    node_steps(order, node, steps);
    lagrange_slopes(order, steps, place.barycentric, &g, own);
    for (int d = 0; d < 3; d++) slopes[d * nodes + node] = own[d];
  }
}

spreader *spreader_create(int order, bool has_slopes) {
  spreader *s = alloc_array(1, sizeof *s);
  if (s == NULL) return NULL;
  s->order = order;
  s->nodes = spread_node_count(order);
  s->shapes = spread_shape_count(has_slopes);
  s->degree = order <= LOW_DEGREE ? LOW_DEGREE : HIGH_DEGREE;
  s->terms = spread_node_count(s->degree + 1);
  for (int summand = 0; summand < s->terms; summand++) {
    int *powers = s->powers[summand];
    triple(summand, powers);
    s->term_of[powers[0]][powers[1]][powers[2]] = summand;
  }
  quadrature_of_cell(order + 2, &s->rule);
  for (int node = 0; node < s->nodes; node++) {
    int steps[4];
    node_steps(order, node, steps);
    for (int i = 0; i < s->rule.count; i++) s->lagrange[i][node] = lagrange(order, steps, s->rule.barycentric[i]);
  }
  return s;
}

/* Lengths are in radii from the centre, and a sample's weight falls as 1 - r^2. There is room for all. */
static void sample_cell(spreader *s, const spread_ball *ball, int64_t cell) {
  double corner[4][3], edge[3][3], normal[3];
  for (int v = 0; v < 4; v++) {
    for (int d = 0; d < 3; d++) corner[v][d] = (ball->corners[cell][v][d] - ball->center[d]) / ball->radius;
  }
  for (int v = 0; v < 3; v++) vector_difference(corner[v + 1], corner[0], edge[v]);
  vector_cross(edge[0], edge[1], normal);
  const double volume = fabs(vector_dot(normal, edge[2])) / 6;
  for (int i = 0; i < s->rule.count; i++) {
    const double *b = s->rule.barycentric[i];
    sample next = {.cell = cell, .point = i};
    for (int d = 0; d < 3; d++) next.at[d] = corner[0][d] + b[1] * edge[0][d] + b[2] * edge[1][d] + b[3] * edge[2][d];
    next.weight = (1 - vector_dot(next.at, next.at)) * volume * s->rule.weight[i];
    if (!(next.weight > 0)) continue;
    for (int d = 0; d < 3 && s->shapes > 1; d++)
      next.slope[d] = 2 * next.at[d] / ball->radius * volume * s->rule.weight[i];
    s->samples[s->count++] = next;
  }
}

/* Replaces the lower triangle by Cholesky's factor. One that is not positive definite gets NaN. */
static void factor(int size, double a[size][size]) {
  for (int i = 0; i < size; i++) {
    for (int j = 0; j <= i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[j][k];
      a[i][j] = j < i ? a[i][j] / a[j][j] : sqrt(a[i][j]);
    }
  }
}

static inline void solve_lower(int size, double a[size][size], double *x) {
  for (int i = 0; i < size; i++) {
    for (int k = 0; k < i; k++) x[i] -= a[i][k] * x[k];
    x[i] /= a[i][i];
  }
}

static void solve_upper(int size, double a[size][size], double *x) {
  for (int i = size - 1; i >= 0; i--) {
    for (int k = i + 1; k < size; k++) x[i] -= a[k][i] * x[k];
    x[i] /= a[i][i];
  }
}

/* Moves the samples and the centre to axes in which the samples have no mean and unit variance. That keeps the fit well
 * conditioned in a thin layer. Returns the sum of their weights. */
static double whiten(spreader *s, double radius, double center[3]) {
  double total = 0, mean[3] = {0}, covariance[3][3] = {{0}};
  for (const sample *p = s->samples; p < s->samples + s->count; p++) {
    total += p->weight;
    for (int i = 0; i < 3; i++) {
      mean[i] += p->weight * p->at[i];
      for (int j = 0; j <= i; j++) covariance[i][j] += p->weight * p->at[i] * p->at[j];
    }
  }
  for (int i = 0; i < 3; i++) {
    mean[i] /= total;
    for (int j = 0; j <= i; j++) covariance[i][j] = covariance[i][j] / total - mean[i] * mean[j];
  }
  factor(3, covariance);
  for (int64_t i = 0; i <= s->count; i++) {
    double *at = i < s->count ? s->samples[i].at : center;
    vector_difference(at, mean, at);
    solve_lower(3, covariance, at);
  }
  for (int d = 0; d < 3; d++) {
    for (int i = 0; i < 3; i++) s->unit_steps[d][i] = i == d ? 1 / radius : 0;
    solve_lower(3, covariance, s->unit_steps[d]);
  }
  return total;
}

static void raise_to_powers(const double at[3], int most, double powers[3][POWERS]) {
  for (int d = 0; d < 3; d++) {
    powers[d][0] = 1;
    for (int k = 1; k <= most; k++) powers[d][k] = powers[d][k - 1] * at[d];
  }
}

static void evaluate_terms(const spreader *s, const double at[3], double terms[MOST_TERMS]) {
  double powers[3][POWERS];
  raise_to_powers(at, s->degree, powers);
  for (int i = 0; i < s->terms; i++)
    terms[i] = powers[0][s->powers[i][0]] * powers[1][s->powers[i][1]] * powers[2][s->powers[i][2]];
}

/* Their derivatives along a vector. */
static void evaluate_term_slopes(const spreader *s, const double at[3], const double along[3],
                                 double slopes[MOST_TERMS]) {
  double powers[3][POWERS];
  raise_to_powers(at, s->degree, powers);
  for (int i = 0; i < s->terms; i++) {
    const int *n = s->powers[i];
    slopes[i] = 0;
    for (int d = 0; d < 3; d++) {
      const int e = (d + 1) % 3, f = (d + 2) % 3;
      if (n[d] > 0) slopes[i] += along[d] * n[d] * powers[d][n[d] - 1] * powers[e][n[e]] * powers[f][n[f]];
    }
  }
}

static double polynomial_at(const spreader *s, const double coefficients[MOST_TERMS], const double terms[MOST_TERMS]) {
  double sum = 0;
  for (int i = 0; i < s->terms; i++) sum += coefficients[i] * terms[i];
  return sum;
}

/* The kernel k solves G k = t(center), so its slope solves G k' = t' - G' k. The fit does not depend on its axes, so
 * these may stay where they are. `gram` is G's factor. */
static void find_kernel_slopes(const spreader *s, const double center[3], int size, double gram[size][size],
                               const double kernel[MOST_TERMS], double slopes[3][MOST_TERMS]) {
  double terms[MOST_TERMS];
  for (int d = 0; d < 3; d++) evaluate_term_slopes(s, center, s->unit_steps[d], slopes[d]);
  for (const sample *p = s->samples; p < s->samples + s->count; p++) {
    evaluate_terms(s, p->at, terms);
    const double value = polynomial_at(s, kernel, terms);
    for (int d = 0; d < 3; d++) {
      for (int i = 0; i < s->terms; i++) slopes[d][i] -= p->slope[d] * value * terms[i];
    }
  }
  for (int d = 0; d < 3; d++) {
    solve_lower(size, gram, slopes[d]);
    solve_upper(size, gram, slopes[d]);
  }
}

/* The place of x^a y^b among such products, by rising degree. */
static int pair_number(int a, int b) { return (a + b) * (a + b + 1) / 2 + b; }

/* Adds to moments[c][pair] the samples' sums of weight * x^a y^b z^c, up to twice the fit's degree. */
static void sum_moments(const spreader *s, double moments[POWERS][MOST_PAIRS]) {
  const int most = 2 * s->degree;
  for (int64_t first = 0; first < s->count; first += COMBINED) {
    double pairs[COMBINED][MOST_PAIRS], heights[COMBINED], factors[COMBINED];
    for (int n = 0; n < COMBINED; n++) {
      const sample *p = &s->samples[min_int64(first + n, s->count - 1)];
      double *own = pairs[n];
      own[0] = first + n < s->count ? p->weight : 0;
#pragma GCC unroll 10
      for (int degree = 1; degree < POWERS; degree++) {
#pragma GCC unroll 10
        for (int b = 0; b < degree; b++)
          own[pair_number(degree - b, b)] = p->at[0] * own[pair_number(degree - 1 - b, b)];
        own[pair_number(0, degree)] = p->at[1] * own[pair_number(0, degree - 1)];
      }
      heights[n] = p->at[2];
      factors[n] = 1;
    }
    for (int c = 0; c <= most; c++) {
#pragma omp simd
      for (int i = 0; i < pair_number(most - c + 1, 0); i++) {
        moments[c][i] += (factors[0] * pairs[0][i] + factors[1] * pairs[1][i]) +
                         (factors[2] * pairs[2][i] + factors[3] * pairs[3][i]);
      }
      for (int n = 0; n < COMBINED; n++) factors[n] *= heights[n];
    }
  }
}

/* The polynomial p for which the sum of weight * p * q over the samples is q(center), for every q of its degree. Any
 * slopes follow it. */
static void find_kernel(const spreader *s, const double center[3], double (*kernels)[MOST_TERMS]) {
  double *kernel = kernels[0];
  const int size = s->terms;
  double moments[POWERS][MOST_PAIRS] = {{0}}, gram[size][size];
  sum_moments(s, moments);
  for (int i = 0; i < size; i++) {
    for (int j = 0; j <= i; j++) {
      const int *one = s->powers[i];
      const int *other = s->powers[j];
      gram[i][j] = moments[one[2] + other[2]][pair_number(one[0] + other[0], one[1] + other[1])];
    }
  }
  factor(size, gram);
  evaluate_terms(s, center, kernel);
  solve_lower(size, gram, kernel);
  solve_upper(size, gram, kernel);
  if (s->shapes > 1) find_kernel_slopes(s, center, size, gram, kernel, kernels + 1);
}

/* At the samples from `first` on, by Horner's rule. The last stands in for those beyond the end. */
static void evaluate_group(const spreader *s, const double coefficients[MOST_TERMS], int64_t first,
                           double values[GROUP]) {
  double at[3][GROUP], in_z[GROUP] = {0};
  for (int n = 0; n < GROUP; n++) {
    for (int d = 0; d < 3; d++) at[d][n] = s->samples[min_int64(first + n, s->count - 1)].at[d];
  }
  for (int c = s->degree; c >= 0; c--) {
    double in_y[GROUP] = {0};
    for (int b = s->degree - c; b >= 0; b--) {
      double in_x[GROUP] = {0};
      for (int a = s->degree - c - b; a >= 0; a--) {
        const double coefficient = coefficients[s->term_of[a][b][c]];
#pragma GCC unroll 8
        for (int n = 0; n < GROUP; n++) in_x[n] = in_x[n] * at[0][n] + coefficient;
      }
#pragma GCC unroll 8
      for (int n = 0; n < GROUP; n++) in_y[n] = in_y[n] * at[1][n] + in_x[n];
    }
#pragma GCC unroll 8
    for (int n = 0; n < GROUP; n++) in_z[n] = in_z[n] * at[2][n] + in_y[n];
  }
  memcpy(values, in_z, sizeof in_z);
}

/* Returns the sum of the sizes of the samples' shares. */
static double share_among_nodes(const spreader *s, double (*kernels)[MOST_TERMS], double *weights) {
  double sizes = 0, values[4][GROUP] = {{0}};
  for (int64_t i = 0; i < s->count; i++) {
    const sample *p = &s->samples[i];
    const int64_t n = i % GROUP;
    for (int shape = 0; shape < s->shapes && n == 0; shape++) evaluate_group(s, kernels[shape], i, values[shape]);
    sizes += fabs(values[0][n] * p->weight);
    for (int shape = 0; shape < s->shapes; shape++) {
      const double share = values[shape][n] * p->weight + (shape > 0 ? values[0][n] * p->slope[shape - 1] : 0);
      double *own = weights + (p->cell * s->shapes + shape) * s->nodes;
#pragma omp simd
      for (int node = 0; node < s->nodes; node++) own[node] += share * s->lagrange[p->point][node];
    }
  }
  return sizes;
}

static void keep_as_point(const spreader *s, const spread_ball *ball, double *weights) {
  double vertices[4][3];
  memcpy(vertices, ball->corners[0], sizeof vertices);
  const mesh one = {.cell_count = 1, .vertices = vertices, .cells = (local_index[1][4]){{0, 1, 2, 3}}};
  const mesh_point place = mesh_point_in(&one, 0, ball->center);
  memset(weights, 0, (size_t)(ball->count * s->shapes * s->nodes) * sizeof *weights);
  if (s->shapes > 1) spread_point_slopes(s->order, &one, place, weights + s->nodes);
  for (int node = 0; node < s->nodes; node++) {
    int steps[4];
    node_steps(s->order, node, steps);
    weights[node] = lagrange(s->order, steps, place.barycentric);
  }
}

bool spreader_spread(spreader *s, const spread_ball *ball, double *weights, double *fill) {
  static const double whole_ball = 8 * M_PI / 15;
  s->count = 0;
  for (int64_t cell = 0; cell < ball->count; cell++) {
    sample *samples = alloc_grow(s->samples, &s->capacity, s->count + s->rule.count, sizeof *samples);
    if (samples == NULL) return false;
    s->samples = samples;
    sample_cell(s, ball, cell);
  }
  double center[3] = {0}, kernels[4][MOST_TERMS] = {{0}};
  const double total = whiten(s, ball->radius, center);
  find_kernel(s, center, kernels);
  memset(weights, 0, (size_t)(ball->count * s->shapes * s->nodes) * sizeof *weights);
  *fill = share_among_nodes(s, kernels, weights) <= MOST_WEIGHT ? total / whole_ball : 0;
  if (*fill == 0) keep_as_point(s, ball, weights);
  return true;
}

void spreader_destroy(spreader *s) {
  if (s != NULL) free(s->samples);
  free(s);
}
