#include "submesh/face_fit.h"

#include "base/numbers.h"

enum { MAX_POLYNOMIALS = MAX_ORDER * (MAX_ORDER + 1) / 2 };

/* Stroud's points are a grid on a square that collapses into the triangle. Its first axis runs towards the first
 * vertex. */
static void uncollapse(const double *on_face, double at[2]) {
  at[0] = on_face[0];
  at[1] = on_face[0] < 1 ? on_face[1] / (1 - on_face[0]) : 0.5;
}

static fit_stencil stencil_at(const face_rule *rule, const double *on_face) {
  const int side = (int)lround(sqrt(rule->count));
  const int strides[2] = {side, 1};
  double at[2], shares[2] = {0};
  int first = 0;
  uncollapse(on_face, at);
  for (int axis = 0; axis < 2; axis++) {
    int k = -1;
    do {
      double ends[2][2];
      k++;
      for (int n = 0; n < 2; n++) uncollapse(rule->on_face[(k + n) * strides[axis]], ends[n]);
      shares[axis] = (at[axis] - ends[0][axis]) / (ends[1][axis] - ends[0][axis]);
    } while (shares[axis] > 1 && k + 2 < side);
    first += k * strides[axis];
  }
  fit_stencil s;
  for (int n = 0; n < 4; n++) {
    s.points[n] = first + n / 2 * strides[0] + n % 2 * strides[1];
    s.weights[n] = (n / 2 ? shares[0] : 1 - shares[0]) * (n % 2 ? shares[1] : 1 - shares[1]);
  }
  return s;
}

/* Its values at the known points, and then at the shown ones. */
typedef double polynomial[MAX_FACE_POINTS + MAX_SHOWN_POINTS];

static double mean_product(const face_rule *rule, const polynomial a, const polynomial b) {
  double sum = 0;
  for (int p = 0; p < rule->count; p++) sum += rule->weights[p] * a[p] * b[p];
  return sum;
}

/* A step of Gram and Schmidt's method: makes the last orthonormal to those before it. */
static void orthonormalize(const face_rule *rule, int points, polynomial *basis, int last) {
  for (int n = 0; n < last; n++) {
    const double part = mean_product(rule, basis[n], basis[last]);
    for (int p = 0; p < points; p++) basis[last][p] -= part * basis[n][p];
  }
  const double norm = sqrt(mean_product(rule, basis[last], basis[last]));
  for (int p = 0; p < points; p++) basis[last][p] /= norm;
}

void face_fit_make(int order, const face_rule *rule, const subdivision *shown, face_fit *out) {
  *out = (face_fit){.known = rule->count, .shown = shown->point_count};
  for (int s = 0; s < out->shown; s++) out->stencils[s] = stencil_at(rule, shown->weights[s]);
  polynomial basis[MAX_POLYNOMIALS] = {{0}};
  const int points = out->known + out->shown;
  for (int b = 0, n = 0; b < order; b++) {
    for (int c = 0; b + c < order; c++, n++) {
      for (int p = 0; p < points; p++) {
        const double *at = p < out->known ? rule->on_face[p] : shown->weights[p - out->known];
        basis[n][p] = pow(at[0], order - 1 - b - c) * pow(at[1], b) * pow(at[2], c);
      }
      orthonormalize(rule, points, basis, n);
      for (int s = 0; s < out->shown; s++) {
        for (int p = 0; p < out->known; p++)
          out->projection[s][p] += basis[n][out->known + s] * rule->weights[p] * basis[n][p];
      }
    }
  }
}

static double interpolate(const fit_stencil *s, const double *values) {
  double sum = 0;
  int nearest = 0;
  for (int n = 0; n < 4; n++) {
    sum += s->weights[n] * values[s->points[n]];
    if (s->weights[n] > s->weights[nearest]) nearest = n;
  }
  return isnan(sum) ? values[s->points[nearest]] : sum;
}

static double project(const face_fit *fit, int s, const double *values) {
  double sum = 0;
  for (int p = 0; p < fit->known; p++) sum += fit->projection[s][p] * values[p];
  return sum;
}

void face_fit_apply(const face_fit *fit, fit_kind kind, const double *known, float *shown) {
  double least = INFINITY, most = -INFINITY;
  for (int p = 0; p < fit->known && kind == FIT_BILINEAR; p++) {
    least = fmin(least, known[p]);
    most = fmax(most, known[p]);
  }
  for (int s = 0; s < fit->shown; s++) {
    const double value = kind == FIT_POLYNOMIAL ? project(fit, s, known) : interpolate(&fit->stencils[s], known);
    shown[s] = (float)(kind == FIT_BILINEAR && !isnan(value) ? clamp_real(value, least, most) : value);
  }
}
