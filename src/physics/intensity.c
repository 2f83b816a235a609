#include "physics/intensity.h"

#include <math.h>

const double duration_shares[2] = {0.05, 0.95};

double intensity_arias(double integral) {
  static const double gravity = 9.80665;
  return M_PI / (2 * gravity) * integral;
}

/* A free oscillator's state grows at this rate. */
static double complex rate_of(const oscillators *o, int which) {
  return 2 * M_PI / o->periods[which] * (I * sqrt(1 - o->damping * o->damping) - o->damping);
}

/* (exp(w) - 1 - w) / w^2, which cancels for a small w. */
static double complex second_remainder(double complex w) {
  enum { TERMS = 12 };
  if (cabs(w) > 0.25) return (cexp(w) - 1 - w) / (w * w);
  double complex sum = 1;
  for (int n = TERMS; n > 2; n--) sum = 1 + sum * w / n;
  return sum / 2;
}

oscillator_step oscillator_step_of(const oscillators *o, int which, double seconds) {
  const double complex rate = rate_of(o, which);
  const double complex w = rate * seconds;
  const double complex drive = I * seconds * creal(rate * conj(rate)) / cimag(rate);
  const double complex second = second_remainder(w);
  const double complex first = 1 + w * second;
  return (oscillator_step){w * first, drive * (first - second), drive * second};
}

compass compass_make(void) {
  compass c;
  for (int k = 0; k < ROTATIONS; k++) {
    c.x[k] = cos(M_PI * k / ROTATIONS);
    c.y[k] = sin(M_PI * k / ROTATIONS);
  }
  return c;
}

static double square_of(const double p[2]) { return p[0] * p[0] + p[1] * p[1]; }
static double area_of(const double a[2], const double b[2]) { return fabs(a[0] * b[1] - a[1] * b[0]); }

static const double *longest_of(double (*path)[2], int64_t count) {
  const double *longest = path[0];
  for (int64_t i = 1; i < count; i++) {
    if (square_of(path[i]) > square_of(longest)) longest = path[i];
  }
  return longest;
}

static void reach_to(const compass *restrict c, double x, double y, double *restrict peaks) {
  for (int k = 0; k < ROTATIONS; k++) {
    const double reach = fabs(c->x[k] * x + c->y[k] * y);
    peaks[k] = reach > peaks[k] ? reach : peaks[k];
  }
}

/* Hoare's selection of the upper middle value, which leaves the lower half before it. */
static double median_of(double peaks[ROTATIONS]) {
  enum { MIDDLE = ROTATIONS / 2 };
  for (int low = 0, high = ROTATIONS - 1; low < high;) {
    const double pivot = peaks[MIDDLE];
    int i = low, j = high;
    while (i <= j) {
      while (peaks[i] < pivot) i++;
      while (peaks[j] > pivot) j--;
      if (i > j) break;
      const double held = peaks[i];
      peaks[i++] = peaks[j];
      peaks[j--] = held;
    }
    if (j < MIDDLE) low = i;
    if (i > MIDDLE) high = j;
  }
  double below = 0;
  for (int k = 0; k < MIDDLE; k++) below = peaks[k] > below ? peaks[k] : below;
  return (below + peaks[MIDDLE]) / 2;
}

/* Most points lie within the parallelogram of two far ones and their opposites, and are a peak in no direction. */
static void rotated_peaks(const compass *c, double (*path)[2], int64_t count, double out[2]) {
  const double *longest = longest_of(path, count);
  const double *widest = longest;
  for (int64_t i = 0; i < count; i++) {
    if (area_of(longest, path[i]) > area_of(longest, widest)) widest = path[i];
  }
  double peaks[ROTATIONS] = {0};
  reach_to(c, longest[0], longest[1], peaks);
  reach_to(c, widest[0], widest[1], peaks);
  for (int64_t i = 0; i < count; i++) {
    if (area_of(longest, path[i]) + area_of(widest, path[i]) > area_of(longest, widest))
      reach_to(c, path[i][0], path[i][1], peaks);
  }
  out[0] = median_of(peaks);
  out[1] = sqrt(square_of(longest));
}

/* In each direction a free swing has its greatest peak within half a cycle. */
void oscillator_peaks(const oscillators *o, int which, const double complex last[2], const compass *c,
                      double (*path)[2], int64_t count, double out[2]) {
  const double complex rate = rate_of(o, which);
  const double complex turn = cexp(rate * M_PI / cimag(rate) / RINGING_POINTS);
  for (int axis = 0; axis < 2; axis++) {
    double complex state = last[axis];
    for (int i = 0; i < RINGING_POINTS; i++) {
      state *= turn;
      path[count + i][axis] = creal(state);
    }
  }
  rotated_peaks(c, path, count + RINGING_POINTS, out);
}

static void measure_response(const horizontal_motion *m, const oscillators *o, int which, const compass *c,
                             double (*path)[2], double out[2]) {
  const oscillator_step step = oscillator_step_of(o, which, m->interval);
  double(*a)[2] = m->of[2];
  double complex state[2] = {0, 0};
  for (int64_t i = 1; i < m->count; i++) {
    for (int axis = 0; axis < 2; axis++) {
      state[axis] = oscillator_advance(&step, state[axis], a[i - 1][axis], a[i][axis]);
      path[i - 1][axis] = creal(state[axis]);
    }
  }
  oscillator_peaks(o, which, state, c, path, m->count - 1, out);
}

/* The integral of the acceleration's square over the interval before a sample. */
static double gain_at(const horizontal_motion *m, int64_t i) {
  return m->interval * (square_of(m->of[2][i - 1]) + square_of(m->of[2][i])) / 2;
}

static double time_to_reach(const horizontal_motion *m, double level) {
  double sum = 0;
  for (int64_t i = 1; i < m->count; i++) {
    const double gain = gain_at(m, i);
    if (sum + gain > level) return m->interval * ((double)(i - 1) + (level - sum) / gain);
    sum += gain;
  }
  return 0;
}

void intensity_measure(const horizontal_motion *m, const oscillators *o, const compass *c, double (*path)[2],
                       double *out) {
  for (int peak = PGA; peak <= PGD; peak++) out[peak] = sqrt(square_of(longest_of(m->of[PGD - peak], m->count)));
  double integral = 0;
  for (int64_t i = 1; i < m->count; i++) integral += gain_at(m, i);
  out[ARIAS] = intensity_arias(integral);
  out[DURATION] = time_to_reach(m, duration_shares[1] * integral) - time_to_reach(m, duration_shares[0] * integral);
  for (int k = 0; k < o->count; k++) measure_response(m, o, k, c, path, out + FIRST_SPECTRAL + 2 * k);
}
