#include "exact_waves.h"

#include <math.h>
#include <stdbool.h>

static double speed_of(material m, wave_kind kind) { return kind == WAVE_P ? p_speed(m) : s_speed(m); }

static plane_wave wave_of_slowness(material m, wave_kind kind, double frequency, double x, double y, double complex z) {
  const double speed = speed_of(m, kind), level = hypot(x, y), east = level > 0 ? x / level : 1,
               north = level > 0 ? y / level : 0;
  const double complex motion[3][3] = {
      [WAVE_P] = {speed * x, speed * y, speed * z},
      [WAVE_SV] = {speed * z * east, speed * z * north, -speed * level},
      [WAVE_SH] = {-north, east, 0},
  };
  plane_wave w = {.kind = kind, .frequency = frequency, .amplitude = 1, .slowness = {x, y, z}};
  for (int i = 0; i < 3; i++) w.shape[VX + i] = motion[kind][i];
  for (int imaginary = 0; imaginary < 2; imaginary++) {
    const double complex unit = imaginary ? I : 1;
    double gradient[3][3], stress[VX];
    for (int i = 0; i < 9; i++) gradient[i / 3][i % 3] = -creal(motion[kind][i / 3] * w.slowness[i % 3] / unit);
    hooke(m, gradient, stress);
    for (int k = 0; k < VX; k++) w.shape[k] += unit * stress[k];
  }
  return w;
}

plane_wave wave_along(material m, wave_kind kind, const double wave_vector[3]) {
  const double frequency = speed_of(m, kind) * hypot(hypot(wave_vector[0], wave_vector[1]), wave_vector[2]);
  return wave_of_slowness(m, kind, frequency, wave_vector[0] / frequency, wave_vector[1] / frequency,
                          wave_vector[2] / frequency);
}

double complex wave_phase(const plane_wave *w, const double position[3], double time) {
  double complex delay = -time;
  for (int i = 0; i < 3; i++) delay += w->slowness[i] * position[i];
  return cexp(I * w->frequency * delay);
}

void waves_evaluate(const wave_set *set, const double position[3], double time, double values[COMPONENTS]) {
  for (int k = 0; k < COMPONENTS; k++) values[k] = 0;
  for (const plane_wave *w = set->waves; w < set->waves + set->count; w++) {
    const double complex factor = w->amplitude * wave_phase(w, position, time);
    for (int k = 0; k < COMPONENTS; k++) values[k] += creal(factor * w->shape[k]);
  }
}

enum { MAX_SCATTERED = 4 };

/* Gauss-Jordan with row exchanges. Column n holds the right-hand side, and then the solution. */
static void solve(int n, double complex rows[MAX_SCATTERED][MAX_SCATTERED + 1]) {
  for (int pivot = 0; pivot < n; pivot++) {
    for (int row = pivot + 1; row < n; row++) {
      if (cabs(rows[row][pivot]) <= cabs(rows[pivot][pivot])) continue;
      for (int column = 0; column <= n; column++) {
        const double complex kept = rows[row][column];
        rows[row][column] = rows[pivot][column];
        rows[pivot][column] = kept;
      }
    }
    for (int column = n; column >= pivot; column--) {
      rows[pivot][column] /= rows[pivot][pivot];
      for (int row = 0; row < n; row++)
        if (row != pivot) rows[row][column] -= rows[row][pivot] * rows[pivot][column];
    }
  }
}

/* Snell's law. The principal root makes an evanescent wave decay in its direction of travel. */
static plane_wave refracted(material m, wave_kind kind, double frequency, double ray_parameter, bool upwards) {
  const double complex vertical = csqrt(CMPLX(pow(speed_of(m, kind), -2) - ray_parameter * ray_parameter, 0));
  return wave_of_slowness(m, kind, frequency, ray_parameter, 0, upwards ? vertical : -vertical);
}

void waves_scatter(const incidence *in, double frequency, wave_set sides[2]) {
  const double ray_parameter = sin(in->degrees * M_PI / 180) / speed_of(in->media[in->from], in->kind);
  const plane_wave incident = refracted(in->media[in->from], in->kind, frequency, ray_parameter, in->from == 0);
  for (int side = 0; side < 2; side++) {
    sides[side].count = (in->media[side].rho > 0) + (in->media[side].mu > 0);
    for (int k = 0; k < sides[side].count; k++)
      sides[side].waves[k] = refracted(in->media[side], (wave_kind)k, frequency, ray_parameter, side == 1);
  }

  /* One condition for each scattered wave: 2 at a solid's free surface, 3 against a fluid, 4 against a solid. */
  const int n = sides[0].count + sides[1].count;
  const bool any_solid = in->media[0].mu > 0 || in->media[1].mu > 0;
  const int continuous[MAX_SCATTERED] = {SZZ, any_solid ? SXZ : VZ, VZ, VX};
  double complex rows[MAX_SCATTERED][MAX_SCATTERED + 1] = {{0}};
  for (int row = 0; row < n; row++) {
    for (int side = 0, column = 0; side < 2; side++)
      for (int k = 0; k < sides[side].count; k++)
        rows[row][column++] = (side == in->from ? -1 : 1) * sides[side].waves[k].shape[continuous[row]];
    rows[row][n] = incident.shape[continuous[row]];
  }
  solve(n, rows);
  for (int side = 0, row = 0; side < 2; side++)
    for (int k = 0; k < sides[side].count; k++) sides[side].waves[k].amplitude = rows[row++][n];
  sides[in->from].waves[sides[in->from].count++] = incident;
}

void waves_at_moment(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  (void)cell;
  const moment_in_time *now = context;
  waves_evaluate(&now->waves, position, now->time, values);
}
