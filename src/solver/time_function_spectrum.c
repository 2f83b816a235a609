/* The Fourier transforms of the time functions, in closed form. */
#include "solver/time_function.h"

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

/* Between two knots the rate is a parabola. Horner's rule runs from the last interval to the first. */
static double complex table_spectrum(const time_table *t, double omega) {
  double complex sum = 0, half_turn = 1;
  double h = 0, j[3] = {0};
  for (int64_t i = t->count - 2; i >= 0; i--) {
    const double length = t->times != NULL ? t->times[i + 1] - t->times[i] : t->step;
    if (length != h) {
      h = length;
      half_turn = cexp(-I * omega * h / 2);
      spherical_bessel(omega * h / 2, j);
    }
    const time_knot a = t->knots[i], b = t->knots[i + 1];
    const double area = b.released - a.released, slope = h * (b.rate - a.rate) / 2;
    const double bend = h * (a.rate + b.rate) / 2 - area;
    sum = (sum * half_turn + (area * j[0] - bend * j[2]) - I * (slope * j[1])) * half_turn;
  }
  return sum * cexp(-I * omega * t->first);
}

static double complex spectrum_about_center(const time_function *f, double omega) {
  const double w = omega * f->sigma, triangle = sinc(w / 2) * sinc(w / 2), z = omega * f->rise / 2;
  if (f->kind == TIME_TABLE) return table_spectrum(f->table, omega);
  if (f->kind == TIME_GAUSSIAN) return exp(-w * w / 2);
  if (f->kind == TIME_RICKER) return sqrt(2 * M_PI) * f->sigma * w * w * exp(-w * w / 2);
  if (f->kind == TIME_BRUNE) return 1 / ((1 + I * w) * (1 + I * w));
  return f->kind == TIME_TRIANGLE ? triangle : triangle * cexp(-I * (w + z)) * (j0(z) + I * j1(z));
}

double complex time_function_spectrum(const time_function *f, double frequency) {
  const double omega = 2 * M_PI * frequency;
  return spectrum_about_center(f, omega) * cexp(-I * omega * f->center);
}

double spectrum_top_frequency(double (*amplitude)(const void *, double), const void *context, double duration,
                              double level) {
  enum { STEPS_PER_OCTAVE = 6, QUIET_OCTAVES = 2, MOST_OCTAVES = 30, HALVINGS = 6 };
  const double ratio = exp2(1.0 / STEPS_PER_OCTAVE);
  double peak = amplitude(context, 0), top = 0, frequency = 0.25 / duration;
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
    *(amplitude(context, middle) > level * peak ? &top : &above) = middle;
  }
  return (top + above) / 2;
}

static double amplitude_of(const void *f, double frequency) { return cabs(time_function_spectrum(f, frequency)); }

double time_function_top_frequency(const time_function *f, double level) {
  return spectrum_top_frequency(amplitude_of, f, time_function_end(f) - time_function_start(f), level);
}
