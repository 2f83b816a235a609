#include "physics/exact.h"

#include "base/vector.h"
#include "physics/anisotropy.h"

#include <complex.h>
#include <string.h>

/* Returns the unrelaxed speed. P moves along its path, SH to the left of it, and SV along SH x P: down, on a level
 * path. */
static double polarize(const material *m, exact_wave_kind kind, const double direction[3], double motion[3]) {
  const plane_waves w = material_waves(m, direction);
  double axes[3][3] = {[EXACT_SH] = {-direction[1], direction[0], 0}};
  if (direction[0] == 0 && direction[1] == 0) axes[EXACT_SH][1] = 1;
  memcpy(axes[EXACT_P], direction, sizeof axes[0]);
  vector_cross(axes[EXACT_SH], direction, axes[EXACT_SV]);

  const double level[3] = {0, fabs(vector_dot(w.polarization[1], axes[EXACT_SH])),
                           fabs(vector_dot(w.polarization[2], axes[EXACT_SH]))};
  const int sh = level[1] > level[2] ? 1 : 2;
  const int mode_of_kind[] = {[EXACT_P] = 0, [EXACT_SV] = 3 - sh, [EXACT_SH] = sh};
  const int mode = mode_of_kind[kind];
  if (kind != EXACT_P && w.speed[1] - w.speed[2] < 1e-12 * w.speed[0]) { /* Any motion across P's is then an S wave. */
    double sv[3];
    vector_cross(axes[EXACT_SH], w.polarization[0], sv);
    if (kind == EXACT_SV) memcpy(motion, sv, sizeof sv);
    if (kind == EXACT_SH) vector_cross(w.polarization[0], sv, motion);
  } else {
    memcpy(motion, w.polarization[mode], sizeof w.polarization[mode]);
  }
  const double scale = (vector_dot(motion, axes[kind]) < 0 ? -1 : 1) / vector_length(motion);
  for (int i = 0; i < 3; i++) motion[i] *= scale;
  return w.speed[mode];
}

/* The share of its stress that a mechanism of unit weight takes. */
static double complex taken(const attenuation *a, int mechanism, double complex frequency) {
  return a->omega[mechanism] / (a->omega[mechanism] + I * frequency);
}

/* Solves frequency = unrelaxed * sqrt(relaxation(frequency)). Each round gains a factor of about pi Q. */
static double complex damped_frequency(const attenuation *a, const double y[MAX_MECHANISMS], double unrelaxed) {
  double complex frequency = unrelaxed, before = 0;
  for (int round = 0; round < 200 && cabs(frequency - before) > 1e-15 * unrelaxed; round++) {
    double complex left = 1;
    for (int l = 0; l < a->mechanisms; l++) left -= y[l] * taken(a, l, frequency);
    before = frequency;
    frequency = unrelaxed * csqrt(left);
  }
  return frequency;
}

/* Moves from the unrelaxed stress what each mechanism has taken. */
static void relax(const attenuation *a, const relaxation_weights *y, exact_mode *mode) {
  const double complex mean = (mode->values[SXX] + mode->values[SYY] + mode->values[SZZ]) / 3;
  for (int k = 0; k < STRESSES; k++) {
    const double complex isotropic = k <= SZZ ? mean : 0, deviator = mode->values[k] - isotropic;
    for (int l = 0; l < a->mechanisms; l++) {
      mode->memory[l][k] = taken(a, l, mode->frequency) * (y->bulk[l] * isotropic + y->shear[l] * deviator);
      mode->values[k] -= mode->memory[l][k];
    }
  }
}

static exact_mode mode_of(const attenuation *a, const material *m, const exact_wave *wave) {
  exact_mode mode = {0};
  if (wave->kind != EXACT_P && material_is_fluid(m)) return mode;
  double direction[3], motion[3] = {0}, stiffness[STIFFNESS_SIZE];
  memcpy(direction, wave->wave_vector, sizeof direction);
  const double wave_number = vector_normalize(direction);
  const double speed = polarize(m, wave->kind, direction, motion);
  const relaxation_weights y = attenuation_weights(a, m);
  double of_p[MAX_MECHANISMS];
  attenuation_p_weights(m, &y, of_p);
  mode.frequency = damped_frequency(a, wave->kind == EXACT_P ? of_p : y.shear, wave_number * speed);

  const double complex amplitude = wave->amplitude * cexp(-I * wave->phase);
  material_stiffness(m, stiffness);
  for (int i = 0; i < 3; i++) {
    mode.values[VX + i] = amplitude * motion[i];
    for (int j = 0; j < 3; j++) {
      const double complex gradient = -amplitude * motion[i] * wave->wave_vector[j] / mode.frequency;
      for (int k = 0; k < STRESSES; k++) mode.values[k] += stiffness[k * STRESSES + stress_of_axes[i][j]] * gradient;
    }
  }
  relax(a, &y, &mode);
  return mode;
}

/* The sum of all waves, in the components if `mechanism` is -1, and else in its memory variables. */
static void sum_waves(const exact_solution *e, local_index cell, const double position[3], int mechanism, double *sum) {
  const int count = mechanism < 0 ? COMPONENTS : STRESSES;
  for (int k = 0; k < count; k++) sum[k] = 0;
  for (int i = 0; i < e->wave_count; i++) {
    exact_mode own;
    if (!e->is_uniform) own = mode_of(problem_attenuation(e->problem), &e->problem->materials[cell], &e->waves[i]);
    const exact_mode *mode = e->is_uniform ? &e->modes[i] : &own;
    const double complex *shape = mechanism < 0 ? mode->values : mode->memory[mechanism];
    const double complex swing = cexp(I * (mode->frequency * e->time - vector_dot(e->waves[i].wave_vector, position)));
    for (int k = 0; k < count; k++) sum[k] += creal(swing * shape[k]);
  }
}

/* In units of sigma: the integral of r^2 times the pressure of one of d'Alembert's two waves, which has come `shift`.
 */
static double enclosed(double r, double shift) {
  return sqrt(M_PI / 2) * erf((r - shift) / M_SQRT2) - r * exp(-(r - shift) * (r - shift) / 2);
}

/* The radial stress is nearly that of a fluid. A solid also keeps a static stress, as no strain has made the pulse. */
static void add_pulse(const exact_pulse *pulse, const material *m, const double position[3], double time,
                      double values[COMPONENTS]) {
  double out[3];
  vector_difference(position, pulse->center, out);
  const double distance = vector_length(out) / pulse->sigma;
  if (time == 0) {
    for (int k = SXX; k <= SZZ; k++) values[k] -= pulse->pressure * exp(-distance * distance / 2);
    return;
  }
  const double r = fmax(distance, 1e-3);
  const double gone = material_vp(m) * time / pulse->sigma; /* Nearer, the terms cancel. */
  const double leaving = exp(-(r - gone) * (r - gone) / 2);
  const double arriving = exp(-(r + gone) * (r + gone) / 2);
  const double pressure = ((r - gone) * leaving + (r + gone) * arriving) / (2 * r);
  const double velocity = (((r - gone) * r + 1) * leaving - ((r + gone) * r + 1) * arriving) / (2 * r * r);
  const double hoop = (enclosed(r, 0) - (enclosed(r, gone) + enclosed(r, -gone)) / 2) / (r * r * r);
  const double shear = 2 * m->mu / (m->lambda + 2 * m->mu);
  const double first = exp(-r * r / 2);
  const double radial = -pressure - 2 * shear * hoop;
  const double tangential = -pressure + shear * (pressure - first + hoop);
  for (int i = 0; i < 3; i++) out[i] /= r * pulse->sigma;
  for (int i = 0; i < 3; i++) {
    values[VX + i] += pulse->pressure * velocity * out[i] / material_zp(m);
    for (int j = 0; j <= i; j++)
      values[stress_of_axes[i][j]] +=
          pulse->pressure * ((i == j) * tangential + (radial - tangential) * out[i] * out[j]);
  }
}

static void evaluate(const void *context, local_index cell, const double position[3], double *values) {
  const exact_solution *e = context;
  sum_waves(e, cell, position, -1, values);
  if (e->pulse.pressure != 0) add_pulse(&e->pulse, &e->problem->materials[cell], position, e->time, values);
}

static void evaluate_memory(const void *context, local_index cell, const double position[3], double *stresses) {
  const exact_solution *e = context;
  for (int m = 0; m < problem_attenuation(e->problem)->mechanisms; m++)
    sum_waves(e, cell, position, m, stresses + m * STRESSES);
}

field exact_field(const exact_solution *e) { return (field){COMPONENTS, evaluate, e}; }

field exact_memory_field(const exact_solution *e) {
  return (field){problem_attenuation(e->problem)->mechanisms * STRESSES, evaluate_memory, e};
}

status exact_start(const exact_solution *e, solver *s, error *err) {
  const field memory = exact_memory_field(e);
  if (memory.size > 0) TRY(solver_set_part(s, MEMORY_PART, memory, err));
  return solver_set_field(s, exact_field(e), err);
}

static bool is_uniform(const problem *p) {
  enum { NUMBERS = STIFFNESS_SIZE + 3 };
  double least[NUMBERS], most[NUMBERS];
  for (int i = 0; i < NUMBERS; i++) {
    least[i] = INFINITY;
    most[i] = -INFINITY;
  }
  for (local_index cell = 0; cell < p->mesh->cell_count; cell++) {
    const material *m = &p->materials[cell];
    double numbers[NUMBERS] = {[STIFFNESS_SIZE] = m->rho, m->qp, m->qs};
    material_stiffness(m, numbers);
    for (int i = 0; i < NUMBERS; i++) {
      if (numbers[i] < least[i]) least[i] = numbers[i];
      if (numbers[i] > most[i]) most[i] = numbers[i];
    }
  }
  comm_reduce_reals(p->ranks, COMM_MIN, least, NUMBERS);
  comm_reduce_reals(p->ranks, COMM_MAX, most, NUMBERS);
  bool same = true;
  for (int i = 0; i < NUMBERS; i++) same = same && least[i] == most[i];
  return same;
}

void exact_prepare(exact_solution *e, const problem *p) {
  e->problem = p;
  e->is_uniform = is_uniform(p);
  for (int wave = 0; wave < e->wave_count && e->is_uniform && p->mesh->cell_count > 0; wave++)
    e->modes[wave] = mode_of(problem_attenuation(p), &p->materials[0], &e->waves[wave]);
}
