#include "exact_source.h"

#include <math.h>

/* The Gaussian pulse integrated over time so many times, from -1 (its derivative) to 3. */
static double pulse(const time_function *f, int integrals, double time) {
  const double t = time - f->center, variance = f->sigma * f->sigma;
  const double bell = exp(-t * t / (2 * variance)) / sqrt(2 * M_PI * variance);
  const double step = erfc(-t / sqrt(2 * variance)) / 2;
  switch (integrals) {
  case -1: return -t / variance * bell;
  case 0: return bell;
  case 1: return step;
  case 2: return t * step + variance * bell;
  default: return ((t * t + variance) * step + variance * t * bell) / 2;
  }
}

/* Stokes's solution for a force and its derivative for a moment tensor, in the form of Aki and Richards: near,
 * intermediate and far field. The near field's integral from the P to the S time is split between the two waves.
 * This adds one wave's share of the displacement (`integrals` 0) or of the velocity (-1). */
static void add_wave(material m, const point_source *source, int shear, const double offset[3], double time,
                     int integrals, double motion[3]) {
  const double r = hypot(hypot(offset[0], offset[1]), offset[2]), c = shear ? s_speed(m) : p_speed(m);
  double ray[3], moment_on_ray[3] = {0}, radial_moment = 0, radial_force = 0;
  for (int i = 0; i < 3; i++) ray[i] = offset[i] / r;
  for (int i = 0; i < 3; i++) {
    for (int j = 0; j < 3; j++) moment_on_ray[i] += source->moment[STRESS_OF[i][j]] * ray[j];
    radial_moment += ray[i] * moment_on_ray[i];
    radial_force += ray[i] * source->force[i];
  }
  const double trace = source->moment[SXX] + source->moment[SYY] + source->moment[SZZ];
  double g[4];
  for (int k = 0; k < 4; k++) g[k] = pulse(&source->time_function, integrals + k, time - r / c);

  for (int i = 0; i < 3; i++) {
    const double f = source->force[i], radial_f = ray[i] * radial_force;
    const double v = moment_on_ray[i], radial_v = ray[i] * radial_moment, isotropic = ray[i] * trace;
    const double of_force =
        (3 * radial_f - f) * (r / c * g[1] + g[2]) / pow(r, 3) + (radial_f - shear * f) * g[0] / (c * c * r);
    const double of_moment = (15 * radial_v - 3 * isotropic - 6 * v) * (r / c * g[2] + g[3]) / pow(r, 4) +
                             (6 * radial_v - isotropic - (2 + shear) * v) * g[1] / (c * c * r * r) +
                             (radial_v - shear * v) * g[0] / (pow(c, 3) * r);
    motion[i] += (shear ? -1 : 1) * (of_force + of_moment) / (4 * M_PI * m.rho);
  }
}

static void motion_at(material m, const point_source *source, const double offset[3], double time, int integrals,
                      double motion[3]) {
  motion[0] = motion[1] = motion[2] = 0;
  for (int shear = 0; shear <= (m.mu > 0); shear++) add_wave(m, source, shear, offset, time, integrals, motion);
}

void full_space_field(material m, const point_source *source, const double offset[3], double time,
                      double values[COMPONENTS]) {
  motion_at(m, source, offset, time, -1, &values[VX]);
  const double h = 1e-4 * slowest_speed(m) * source->time_function.sigma;
  double gradient[3][3];
  for (int j = 0; j < 3; j++) {
    double point[3] = {offset[0], offset[1], offset[2]}, ahead[3], behind[3];
    point[j] = offset[j] + h;
    motion_at(m, source, point, time, 0, ahead);
    point[j] = offset[j] - h;
    motion_at(m, source, point, time, 0, behind);
    for (int i = 0; i < 3; i++) gradient[i][j] = (ahead[i] - behind[i]) / (2 * h);
  }
  hooke(m, gradient, values);
}
