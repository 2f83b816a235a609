/* The echo of a P wave from an absorbing bottom, with and without a sponge.
 *
 * A packet of waves with one horizontal wavelength goes down a column that is periodic sideways. A row of receivers
 * lies above the sponge. Their spectrum at one frequency is that of one angle, and is split into the wave that comes
 * and the P and S waves that return. The echo is the root of the share of the energy that returns. */
#include "../solver/effort.h"
#include "../solver/exact_waves.h"
#include "../solver/scene.h"
#include "physics/sponge.h"

#include <math.h>
#include <stdlib.h>

/* Lengths are in P wavelengths, and the period is 1 s. */
static const double THICKNESS = 2, ROW = 2.2, SPREAD = 1.1, START = ROW + 3.3 * SPREAD, TOP = START + 3.3 * SPREAD;
static const double STRENGTH = 0.9; /* The default. */
enum { RECEIVERS = 8, TERMS = 25 };

typedef struct packet {
  plane_wave terms[TERMS];
} packet;

static packet packet_of(material m, double angle) {
  const double wavelength = p_speed(m), k = 2 * M_PI / wavelength;
  packet p;
  for (int i = 0; i < TERMS; i++) {
    const double sigmas = 8.0 * i / (TERMS - 1) - 4, down = k * cos(angle) + sigmas / (SPREAD * wavelength);
    p.terms[i] = wave_along(m, WAVE_P, (double[]){k * sin(angle), 0, -down});
    p.terms[i].amplitude = cexp(-sigmas * sigmas / 2 + I * down * START * wavelength);
  }
  return p;
}

static void evaluate(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  (void)cell;
  const packet *p = context;
  for (int k = 0; k < COMPONENTS; k++) values[k] = 0;
  for (int i = 0; i < TERMS; i++) {
    const double complex factor = p->terms[i].amplitude * wave_phase(&p->terms[i], position, 0);
    for (int k = 0; k < COMPONENTS; k++) values[k] += creal(factor * p->terms[i].shape[k]);
  }
}

/* The energy flux of one wave in a harmonic field. Waves of one frequency and ray parameter carry theirs separately. */
static double flux_of(const plane_wave *w, const double complex harmonic[COMPONENTS]) {
  double complex mixed = 0, own = 0;
  for (int i = 0; i < 3; i++) {
    mixed += w->shape[VX + i] * harmonic[STRESS_OF[i][2]] + w->shape[STRESS_OF[i][2]] * harmonic[VX + i];
    own += w->shape[VX + i] * w->shape[STRESS_OF[i][2]];
  }
  return pow(cabs(mixed), 2) / cabs(own);
}

static double echo_in_records(const scene *s, material m, double angle) {
  double complex harmonic[COMPONENTS] = {0};
  const int64_t samples = sample_count_of(&s->problem);
  for (int64_t n = 0; n < samples * RECEIVERS; n++) {
    const int64_t sample = n / RECEIVERS, receiver = n % RECEIVERS;
    const double time = (double)sample * s->terms.receivers.interval,
                 fading = fmin((s->problem.end_time - time) / 5, 1);
    const double complex weight =
        pow(sin(M_PI / 2 * fading), 2) * cexp(2 * M_PI * I * (time - (double)receiver / RECEIVERS));
    for (int k = 0; k < COMPONENTS; k++) harmonic[k] += weight * scene_sample(s, receiver, sample)[k];
  }
  const double k = 2 * M_PI / p_speed(m), along = k * sin(angle);
  const plane_wave coming = wave_along(m, WAVE_P, (double[]){along, 0, -k * cos(angle)});
  double returning = 0;
  for (int kind = WAVE_P; kind <= (m.mu > 0 ? WAVE_SV : WAVE_P); kind++) {
    const double up = sqrt(pow(2 * M_PI / (kind == WAVE_P ? p_speed(m) : s_speed(m)), 2) - along * along);
    const plane_wave w = wave_along(m, (wave_kind)kind, (double[]){along, 0, up});
    returning += flux_of(&w, harmonic);
  }
  return sqrt(returning / flux_of(&coming, harmonic));
}

static double echo(material m, double degrees, bool lined) {
  const double wavelength = p_speed(m), angle = degrees * M_PI / 180, width = wavelength / sin(angle);
  axis z = axis_even(THOROUGH ? 7 : 10, 0, 2.5 * wavelength);
  axis_extend(&z, (int)(32 * cos(angle)), TOP * wavelength);
  const int bricks = (int)ceil((THOROUGH ? 2.5 : 3.4) / sin(angle));
  const scene_box box = {{axis_even(bricks, 0, width), axis_even(1, 0, width / bricks), z},
                         {m, m},
                         BOUNDARY_NONE,
                         BOUNDARY_ABSORBING,
                         BOUNDARY_ABSORBING,
                         NULL};
  scene *s = scene_create(&box, effort_order(), 2, (TOP + ROW) / cos(angle) + 6);
  s->terms.receivers.interval = 0.2;
  double *rates = calloc((size_t)s->mesh.cell_count, sizeof *rates);
  const sponge layer = {THICKNESS * wavelength, THICKNESS * wavelength, STRENGTH, {[BOX_BOTTOM] = true}};
  MUST(sponge_rates(&s->problem, &layer, rates, &err));
  if (lined) problem_use_term(&s->problem, &sponge_term, rates);
  for (int r = 0; r < RECEIVERS; r++)
    scene_add_receiver(s, (double[]){width * (r + 0.3) / RECEIVERS, 0.4 * width / bricks, ROW * wavelength});
  const packet p = packet_of(m, angle);
  scene_start(s, &(field){.size = COMPONENTS, .evaluate = evaluate, .context = &p});
  scene_finish(s);
  const double result = echo_in_records(s, m, angle);
  scene_destroy(s);
  free(rates);
  return result;
}

/* The exact echo of the bare boundary, where traction is minus the impedance for normal incidence times velocity. */
static double bare_echo(material m, double degrees) {
  const double angle = degrees * M_PI / 180, c = cos(angle), along = sin(angle);
  if (m.mu == 0) return (1 - c) / (1 + c);
  const double up = sqrt(pow(p_speed(m) / s_speed(m), 2) - along * along);
  const plane_wave w[3] = {wave_along(m, WAVE_P, (double[]){along, 0, -c}),
                           wave_along(m, WAVE_P, (double[]){along, 0, c}),
                           wave_along(m, WAVE_SV, (double[]){along, 0, up})};
  double complex x[3], z[3];
  for (int i = 0; i < 3; i++) {
    x[i] = w[i].shape[SXZ] - m.rho * s_speed(m) * w[i].shape[VX];
    z[i] = w[i].shape[SZZ] - m.rho * p_speed(m) * w[i].shape[VZ];
  }
  const double p = cabs(x[0] * z[2] - x[2] * z[0]), sv = cabs(x[0] * z[1] - x[1] * z[0]);
  const double flux = p * p * flux_of(&w[1], w[1].shape) + sv * sv * flux_of(&w[2], w[2].shape);
  return sqrt(flux / flux_of(&w[0], w[0].shape)) / cabs(x[1] * z[2] - x[2] * z[1]);
}

static void expect_tenfold_cut(const char *name, material m) {
  for (int degrees = THOROUGH ? 30 : 60; degrees <= 60; degrees += 15) {
    const double bare = bare_echo(m, degrees), lined = echo(m, degrees, true);
    cr_log_info("%s at %d degrees: an echo of %.4f becomes %.4f, %.1f times less", name, degrees, bare, lined,
                bare / lined);
    if (degrees == 60) cr_expect_lt(lined, bare / 10, "%s", name);
  }
}

Test(echo, without_a_sponge_is_the_exact_one) {
  for (int solid = 0; solid <= THOROUGH; solid++) {
    const double found = echo(solid ? ROCK : AIR, 60, false), exact = bare_echo(solid ? ROCK : AIR, 60);
    cr_log_info("%s at 60 degrees, without a sponge: %.4f (exact %.4f)", solid ? "rock" : "air", found, exact);
    cr_expect_lt(fabs(found / exact - 1), 0.03);
  }
}

Test(echo, in_rock_falls_tenfold) { expect_tenfold_cut("rock", ROCK); }
Test(echo, in_air_falls_tenfold) { expect_tenfold_cut("air", AIR); }
