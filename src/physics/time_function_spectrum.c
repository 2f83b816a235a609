/* The Fourier transforms of the time functions, in closed form. */
#include "physics/time_function.h"

#include <complex.h>
#include <math.h>
#include <stddef.h>

static double sinc(double z) { return z == 0 ? 1 : sin(z) / z; }

/* The spherical Bessel functions j0, j1 and j2, which transform Legendre's polynomials. */
static void spherical_bessel(double z, double j[3]) {
  const bool small = fabs(z) < 0.03;
  j[0] = sinc(z);
  j[1] = small ? z / 3 * (1 - z * z / 10) : (j[0] - cos(z)) / z;
  j[2] = small ? z * z / 15 * (1 - z * z / 14) : 3 * j[1] / z - j[0];
}

/* Between two knots the rate is a parabola. This transforms one of length h from 0 on, and is linear in its area and
 * in the rates at its two ends. */
static double complex parabola_spectrum(double complex area, double complex first, double complex last, double h,
                                        double omega) {
  double j[3];
  spherical_bessel(omega * h / 2, j);
  const double complex slope = h * (last - first) / 2, bend = h * (first + last) / 2 - area;
  return (area * j[0] - I * slope * j[1] - bend * j[2]) * cexp(-I * omega * h / 2);
}

/* Of `count` knots that are a `step` apart from `start` on. The parabolas all have one length, so their areas and rates
 * are summed first, each with its phase. A finite fault has many tables: going by blocks keeps the products of phases
 * out of the inner loop. */
static double complex even_spectrum(const time_knot *all, int64_t count, double start, double step, double omega) {
  enum { BLOCK = 8 };
  double complex turn[BLOCK + 1] = {1, cexp(-I * omega * step)}, phase = 1, next = 1, areas = 0, rates = 0;
  for (int k = 2; k <= BLOCK; k++) turn[k] = turn[k / 2] * turn[k - k / 2];
  for (int64_t first = 0; first + 1 < count; first += BLOCK, phase = next) {
    const time_knot *knots = all + first;
    const int length = count - 1 - first < BLOCK ? (int)(count - 1 - first) : BLOCK;
    double complex block_areas = 0, block_rates = 0;
    for (int k = 0; k < length; k++) {
      block_areas += (knots[k + 1].released - knots[k].released) * turn[k];
      block_rates += knots[k].rate * turn[k];
    }
    areas += phase * block_areas;
    rates += phase * block_rates;
    next = phase * turn[length];
  }
  const double complex later_rates = (rates - all[0].rate + phase * all[count - 1].rate) * conj(turn[1]);
  return parabola_spectrum(areas, rates, later_rates, step, omega) * cexp(-I * omega * start);
}

/* Knots that have their own times mostly come in runs of even ones. */
static double complex table_spectrum(const time_table *t, double omega) {
  static const double rounding = 1e-10;
  if (t->times == NULL) return even_spectrum(t->knots, t->count, t->first, t->step, omega);
  double complex sum = 0;
  for (int64_t first = 0, last = 1; last < t->count; first = last++) {
    const double *times = t->times;
    const double step = times[last] - times[first];
    while (last + 1 < t->count && fabs(times[last + 1] - times[last] - step) <= rounding * step) last++;
    const double mean_step = (times[last] - times[first]) / (double)(last - first);
    sum += even_spectrum(t->knots + first, last - first + 1, times[first], mean_step, omega);
  }
  return sum;
}

static double complex spectrum_about_center(const time_function *f, double omega) {
  const double w = omega * f->sigma;
  const double triangle = sinc(w / 2) * sinc(w / 2);
  const double z = omega * f->rise / 2;
  switch (f->kind) {
  case TIME_TABLE: return table_spectrum(f->table, omega);
  case TIME_GAUSSIAN: return exp(-w * w / 2);
  case TIME_RICKER: return sqrt(2 * M_PI) * f->sigma * w * w * exp(-w * w / 2);
  case TIME_BRUNE: return 1 / ((1 + I * w) * (1 + I * w));
  case TIME_YOFFE: return triangle * cexp(-I * (w + z)) * (j0(z) + I * j1(z));
  default: return triangle;
  }
}

double complex time_function_spectrum(const time_function *f, double frequency) {
  const double omega = 2 * M_PI * frequency;
  return spectrum_about_center(f, omega) * cexp(-I * omega * f->center);
}

double spectrum_top_frequency(double (*amplitude)(const void *, double), const void *context, double duration,
                              double level) {
  enum { STEPS_PER_OCTAVE = 6, QUIET_OCTAVES = 2, MOST_OCTAVES = 30, HALVINGS = 6 };
  const double ratio = exp2(1.0 / STEPS_PER_OCTAVE);
  double peak = amplitude(context, 0);
  double top = 0;
  double frequency = 0.25 / duration;
  for (int i = 0, quiet = 0; i < MOST_OCTAVES * STEPS_PER_OCTAVE && quiet < QUIET_OCTAVES * STEPS_PER_OCTAVE; i++) {
    const double value = amplitude(context, frequency);
    peak = fmax(peak, value);
    quiet = value > level * peak ? 0 : quiet + 1;
    if (quiet == 0) top = frequency;
    frequency *= ratio;
  }
  double above = top * ratio;
  for (int i = 0; i < HALVINGS; i++) {
    const double middle = (top + above) / 2;
    if (amplitude(context, middle) > level * peak) {
      top = middle;
    } else {
      above = middle;
    }
  }
  return (top + above) / 2;
}
