#include "physics/spread.h"

#include "base/alloc.h"
#include "base/vector.h"
#include "mesh/quadrature.h"
#include "solver/problem.h"

#include <stdlib.h>
#include <string.h>

/* In longest edges. A smaller ball averages over less of the cells' error, and a larger one has more of a wave in it
 * than the fit can follow. These are the best for cells that just resolve the pulse. */
static const double RADII[MAX_ORDER + 1] = {[MIN_ORDER] = 0.7, 0.7, 0.68, 0.54, 0.42, 0.35};

enum { LOW_DEGREE = 3, HIGH_DEGREE = 5, MOST_TERMS = 56, MOST_NODES = 84, POWERS = 2 * HIGH_DEGREE + 1 };

/* The sizes of a sound fit's weights add up to about 3 in a whole ball, and to 10 in a corner. */
static const double MOST_WEIGHT = 100;

/* A point of the quadrature that lies in the ball. */
typedef struct sample {
  double at[3], weight;
  int64_t cell;
  int point;
} sample;

struct spreader {
  int order, nodes, degree, terms;
  int powers[MOST_TERMS][3]; /* Of x, y and z in each term of the fit. */
  quadrature rule;
  double lagrange[QUADRATURE_MAX_POINTS][MOST_NODES]; /* The polynomial of each node, at each point. */
  sample *samples;
  int64_t count, capacity;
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

spreader *spreader_create(int order) {
  spreader *s = alloc_array(1, sizeof *s);
  if (s == NULL) return NULL;
  s->order = order;
  s->nodes = spread_node_count(order);
  s->degree = order <= LOW_DEGREE ? LOW_DEGREE : HIGH_DEGREE;
  s->terms = spread_node_count(s->degree + 1);
  for (int summand = 0; summand < s->terms; summand++) triple(summand, s->powers[summand]);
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
    if (next.weight > 0) s->samples[s->count++] = next;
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
static double whiten(spreader *s, double center[3]) {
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

/* The polynomial p for which the sum of weight * p * q over the samples is q(center), for every q of its degree. */
static void find_kernel(const spreader *s, const double center[3], double kernel[MOST_TERMS]) {
  const int most = 2 * s->degree;
  const int size = s->terms;
  double moments[POWERS][POWERS][POWERS] = {{{0}}}, powers[3][POWERS], gram[size][size];
  for (const sample *p = s->samples; p < s->samples + s->count; p++) {
    raise_to_powers(p->at, most, powers);
    for (int a = 0; a <= most; a++) {
      for (int b = 0; a + b <= most; b++) {
        const double across = p->weight * powers[0][a] * powers[1][b];
        for (int c = 0; a + b + c <= most; c++) moments[a][b][c] += across * powers[2][c];
      }
    }
  }
  for (int i = 0; i < size; i++) {
    for (int j = 0; j <= i; j++) {
      const int *one = s->powers[i];
      const int *other = s->powers[j];
      gram[i][j] = moments[one[0] + other[0]][one[1] + other[1]][one[2] + other[2]];
    }
  }
  factor(size, gram);
  evaluate_terms(s, center, kernel);
  solve_lower(size, gram, kernel);
  solve_upper(size, gram, kernel);
}

/* Returns the sum of the sizes of the samples' shares. */
static double share_among_nodes(const spreader *s, const double kernel[MOST_TERMS], double *restrict weights) {
  double sizes = 0, terms[MOST_TERMS];
  for (const sample *p = s->samples; p < s->samples + s->count; p++) {
    evaluate_terms(s, p->at, terms);
    double share = 0;
    for (int i = 0; i < s->terms; i++) share += kernel[i] * terms[i];
    share *= p->weight;
    sizes += fabs(share);
    for (int node = 0; node < s->nodes; node++)
      weights[p->cell * s->nodes + node] += share * s->lagrange[p->point][node];
  }
  return sizes;
}

static void keep_as_point(const spreader *s, const spread_ball *ball, double *weights) {
  double vertices[4][3];
  memcpy(vertices, ball->corners[0], sizeof vertices);
  const mesh one = {.cell_count = 1, .vertices = vertices, .cells = (local_index[1][4]){{0, 1, 2, 3}}};
  const mesh_point place = mesh_point_in(&one, 0, ball->center);
  memset(weights, 0, (size_t)(ball->count * s->nodes) * sizeof *weights);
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
  double center[3] = {0}, kernel[MOST_TERMS] = {0};
  const double total = whiten(s, center);
  find_kernel(s, center, kernel);
  memset(weights, 0, (size_t)(ball->count * s->nodes) * sizeof *weights);
  *fill = share_among_nodes(s, kernel, weights) <= MOST_WEIGHT ? total / whole_ball : 0;
  if (*fill == 0) keep_as_point(s, ball, weights);
  return true;
}

void spreader_destroy(spreader *s) {
  if (s != NULL) free(s->samples);
  free(s);
}
