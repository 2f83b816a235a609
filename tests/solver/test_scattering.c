/* Harmonic plane waves at a flat interface or free surface, at oblique incidence.
 *
 * The run starts from the exact field and lasts until all that is near the interface has been scattered by the solver
 * itself. The box is periodic sideways, and so tall that nothing from its ends gets there in that time,
 * with a margin for the numerical forerunner of a front. */
#include "effort.h"
#include "exact_waves.h"
#include "scene.h"

#include <math.h>
#include <stdio.h>

static const double PERIOD = 1, DURATION = 1.5;
enum { BRICKS_PER_WAVELENGTH = 6, WINDOW_BRICKS = 2, MARGIN_BRICKS = 7 };

typedef struct scattering {
  const scene *scene;
  wave_set sides[2];
  double time;
} scattering;

static void evaluate(const void *context, local_index cell, const double position[3], double values[COMPONENTS]) {
  const scattering *now = context;
  waves_evaluate(&now->sides[now->scene->materials[cell].rho != ROCK.rho], position, now->time, values);
}

static double brick_height(material m) { return slowest_speed(m) * PERIOD / BRICKS_PER_WAVELENGTH; }

static int layer_bricks(material m) {
  return WINDOW_BRICKS + MARGIN_BRICKS + (int)ceil(p_speed(m) * DURATION / brick_height(m));
}

static scene_box tall_box(const incidence *in, double width) {
  const material below = in->media[0], above = in->media[1];
  axis z = axis_even(layer_bricks(below), -layer_bricks(below) * brick_height(below), 0);
  if (above.rho > 0) axis_extend(&z, layer_bricks(above), layer_bricks(above) * brick_height(above));
  return (scene_box){
      .axes = {axis_even(BRICKS_PER_WAVELENGTH, 0, width), axis_even(1, 0, width / BRICKS_PER_WAVELENGTH), z},
      .media = {below, above},
      .bottom = BOUNDARY_ABSORBING,
      .top = above.rho > 0 ? BOUNDARY_ABSORBING : BOUNDARY_FREE_SURFACE,
  };
}

/* The vertical energy flux as a bilinear form. Different travelling waves of one slowness are orthogonal in it. */
static double complex flux(const double complex a[COMPONENTS], const double complex b[COMPONENTS]) {
  double complex sum = 0;
  for (int i = 0; i < 3; i++) sum += a[VX + i] * b[STRESS_OF[i][2]] + a[STRESS_OF[i][2]] * b[VX + i];
  return sum;
}

/* The amplitude of one travelling wave in the solution, from a line of points across the box. */
static double complex measure(const scattering *now, const plane_wave *w, double width, double height) {
  enum { POINTS = 25 };
  double complex harmonic[COMPONENTS] = {0};
  for (int i = 0; i < POINTS; i++) {
    const double position[3] = {width * (i + 0.3) / POINTS, 0.37 * width / BRICKS_PER_WAVELENGTH, height};
    const mesh_point point = scene_locate(now->scene, position);
    double values[COMPONENTS];
    MUST(solver_values(now->scene->solver, 1, &point, values, &err));
    for (int k = 0; k < COMPONENTS; k++) harmonic[k] += 2 * values[k] / wave_phase(w, position, now->time) / POINTS;
  }
  return flux(w->shape, harmonic) / flux(w->shape, w->shape);
}

static void expect_side(const scattering *now, const char *name, const incidence *in, int side, double width) {
  const double tolerance = THOROUGH ? 5e-5 : 3e-3;
  const double window = (side == 0 ? -1 : 1) * WINDOW_BRICKS * brick_height(in->media[side]);
  const double field_error = misfit_worst(scene_misfit(
      now->scene, (field){.size = COMPONENTS, .evaluate = evaluate, .context = now}, fmin(0, window), fmax(0, window)));
  char found[160] = "";
  for (int k = 0, length = 0; k < now->sides[side].count - (side == in->from); k++) {
    const plane_wave *w = &now->sides[side].waves[k];
    if (cimag(w->slowness[2]) != 0) continue;
    const double complex amplitude = measure(now, w, width, 0.7 * window);
    cr_expect_lt(cabs(amplitude - w->amplitude), tolerance * cabs(w->amplitude), "%s: %.6f%+.6fi, not %.6f%+.6fi", name,
                 creal(amplitude), cimag(amplitude), creal(w->amplitude), cimag(w->amplitude));
    length += snprintf(found + length, sizeof found - (size_t)length, ", %s %.6g (exact %.6g)", k == WAVE_P ? "P" : "S",
                       cabs(amplitude), cabs(w->amplitude));
  }
  cr_log_info("%s at %g degrees, %s: field off by %.1e%s", name, in->degrees,
              side == in->from ? "reflected" : "transmitted", field_error, found);
  cr_expect_lt(field_error, tolerance, "%s", name);
}

static void expect_exact(const char *name, material above, int from, wave_kind kind, double degrees) {
  const incidence in = {{ROCK, above}, from, kind, degrees};
  scattering now = {0};
  waves_scatter(&in, 2 * M_PI / PERIOD, now.sides);
  const double width = PERIOD / creal(now.sides[0].waves[0].slowness[0]);
  const scene_box box = tall_box(&in, width);
  scene *s = scene_create(&box, effort_order(), 2, DURATION);
  now.scene = s;
  scene_start(s, &(field){.size = COMPONENTS, .evaluate = evaluate, .context = &now});
  scene_finish(s);
  now.time = scene_time(s);
  for (int side = 0; side <= (above.rho > 0); side++) expect_side(&now, name, &in, side, width);
  scene_destroy(s);
}

Test(scattering, sound_meets_the_sea_floor) {
  expect_exact("P from water into rock", WATER, 1, WAVE_P, 15);
  if (THOROUGH) expect_exact("P from water into rock", WATER, 1, WAVE_P, 30); /* Only S travels in the rock. */
  if (THOROUGH) expect_exact("P from water into rock", WATER, 1, WAVE_P, 60); /* Total reflection. */
}

Test(scattering, seismic_waves_meet_a_fluid) {
  expect_exact("P from rock into air", AIR, 0, WAVE_P, 40);
  if (THOROUGH) expect_exact("P from rock into water", WATER, 0, WAVE_P, 40);
  if (THOROUGH) expect_exact("S from rock into water", WATER, 0, WAVE_SV, 25);
}

Test(scattering, seismic_waves_meet_another_solid) {
  expect_exact("P from rock into sediment", SEDIMENT, 0, WAVE_P, 40);
}

Test(scattering, seismic_waves_meet_a_free_surface) {
  expect_exact("P at a free surface", (material){0}, 0, WAVE_P, 40);
  if (THOROUGH) expect_exact("S at a free surface", (material){0}, 0, WAVE_SV, 25);
}
