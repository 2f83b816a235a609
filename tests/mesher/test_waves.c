/* What the solver makes of the mesher's cells. Orders that the build lacks are left out. */
#include "../solver/exact_waves.h"
#include "../solver/scene.h"

#include "mesh/resolution.h"
#include "mesher/mesher.h"

#include <math.h>
#include <stdlib.h>

static bool is_built(int order) {
  error err;
  return solver_supports(order, PRECISION_DOUBLE, NULL, &err) == OK;
}

/* A cube with free surfaces, bisected once or twice, and then flattened. */
static scene *bisected_cube(material m, int order, int cuts, double flattening) {
  const axis two = axis_even(2, 0, 1000);
  scene *s = scene_create(&(scene_box){.axes = {two, two, two}, .media = {m, m}}, order, 1, 1);
  const box_layer layer = {.top = 1000, .cells.size = 1001 / cbrt(1 << cuts)};
  layered_box b = {.x = {0, 1000}, .y = {0, 1000}, .layers = &layer, .layer_count = 1, .max_aspect = 1};
  for (int side = 0; side < BOX_SIDES; side++) b.sides[side] = BOUNDARY_FREE_SURFACE;
  mesh_free(&s->mesh);
  MUST(mesh_layered_box(&b, &s->mesh, &err));
  cr_assert_eq(s->mesh.cell_count, CELLS_PER_BRICK << cuts);
  for (local_index v = 0; v < s->mesh.vertex_count; v++) s->mesh.vertices[v][2] /= flattening;
  return s;
}

static bool noise_decays(scene *s, double cfl) {
  enum { STEPS = 400 };
  s->problem.cfl = cfl;
  s->problem.end_time = 10 * STEPS * problem_step_limit(&s->problem, 0);
  return scene_noise_decays(s, STEPS);
}

Test(waves, are_stable_on_bisected_cells_at_the_default_cfl) {
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++)
    for (int shape = 0; shape < 8 && is_built(order); shape++) {
      const material m = shape & 1 ? WATER : ROCK;
      const int cuts = shape & 2 ? 2 : 1;
      const double flattening = shape & 4 ? 10 : 1, cfl = problem_default_cfl(order);
      cr_expect(noise_decays(bisected_cube(m, order, cuts, flattening), cfl), "order %d, shape %d", order, shape);
      if (shape == 1) cr_expect(!noise_decays(bisected_cube(m, order, cuts, flattening), 1.5 * cfl), "order %d", order);
    }
}

/* Of the slowest wave after ten periods, in a periodic box of 1 m bricks that holds one wavelength along each axis.
 * It runs along the bricks' diagonal, where the cells are longest. */
static double error_after_ten_periods(material m, int order, const int bricks[3], double *wavelength) {
  scene_box box = {.media = {m, m}};
  double k[3], squared = 0;
  for (int i = 0; i < 3; i++) {
    box.axes[i] = axis_even(bricks[i], 0, bricks[i]);
    k[i] = 2 * M_PI / bricks[i];
    squared += k[i] * k[i];
  }
  *wavelength = 2 * M_PI / sqrt(squared);
  scene *s = scene_create(&box, order, 1, 10 * *wavelength / slowest_speed(m));
  moment_in_time now = {.waves = {1, {wave_along(m, m.mu > 0 ? WAVE_SV : WAVE_P, k)}}};
  const field exact = {.evaluate = waves_at_moment, .context = &now};
  scene_start(s, &exact);
  scene_finish(s);
  now.time = scene_time(s);
  const double result = misfit_worst(scene_misfit(s, exact, 0, bricks[2]));
  scene_destroy(s);
  return result;
}

/* Orders 2 and 3 take a minute, and run only if ALL_ORDERS is set. */
Test(waves, that_count_as_resolved_are_a_few_per_cent_off) {
  static const int bricks[][3] = {[2] = {34, 35, 35}, {10, 11, 11}, {5, 5, 6}, {3, 4, 4}, {2, 3, 3}, {2, 2, 2}};
  for (int order = getenv("ALL_ORDERS") ? MIN_ORDER : 4; order <= MAX_ORDER; order++) {
    if (!is_built(order)) continue;
    double wavelength = 0;
    const double off = error_after_ten_periods(order > 3 ? ROCK : WATER, order, bricks[order], &wavelength);
    cr_log_info("order %d, %.2f cells a wavelength: %.1f%%", order, wavelength, 100 * off);
    cr_expect_float_eq(wavelength / resolution_cells_per_wavelength(order), 1, 0.04);
    cr_expect(0.02 < off && off < 0.06, "order %d", order);
  }
}
