/* What the solver makes of the mesher's cells. Orders that the build lacks are left out. */
#include "../solver/exact_waves.h"
#include "../solver/scene.h"

#include "base/vector.h"
#include "mesh/quality.h"
#include "mesh/resolution.h"
#include "mesher/mesher.h"
#include "solver/steps.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool is_built(int order) {
  error err;
  return solver_supports(order, PRECISION_DOUBLE, NULL, &err) == OK;
}

/* Meshes a scene's cube of 1 km anew, with one material. */
static scene *meshed_scene(const layered_box *b, material m, int order, int rate, double end_time) {
  const axis one = axis_even(1, 0, 1000);
  scene *s = scene_create(&(scene_box){.axes = {one, one, one}, .media = {m, m}}, order, rate, end_time);
  mesh_free(&s->mesh);
  MUST(mesh_layered_box(b, &s->mesh, &(padding){0}, &err));
  free(s->materials);
  s->problem.materials = s->materials = calloc((size_t)s->mesh.cell_count, sizeof m);
  cr_assert_not_null(s->materials);
  for (local_index cell = 0; cell < s->mesh.cell_count; cell++) s->materials[cell] = m;
  s->problem.cfl = 0;
  return s;
}

static layered_box cube_of(const box_layer *layers, int count, boundary sides) {
  layered_box b = {.x = {0, 1000}, .y = {0, 1000}, .layers = layers, .layer_count = count, .max_aspect = 10};
  for (int side = 0; side < BOX_SIDES; side++) b.sides[side] = sides;
  return b;
}

static bool noise_decays(scene *s, int64_t steps) {
  s->problem.end_time = 100 * (double)steps * problem_step_limit(&s->problem, 0);
  return scene_noise_decays(s, steps);
}

/* Two cubes a side have BCC cells inside, and their halves at the sides. */
Test(waves, are_stable_at_each_cells_own_step_which_wastes_little) {
  const box_layer layer = {.top = 1000, .cells.size = 501 / M_SQRT2};
  const layered_box b = cube_of(&layer, 1, BOUNDARY_FREE_SURFACE);
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    for (int shape = 0; shape < 4 && is_built(order); shape++) {
      for (int too_long = 0; too_long < 2; too_long++) {
        scene *s = meshed_scene(&b, shape & 1 ? WATER : ROCK, order, 1, 1);
        for (local_index v = 0; v < s->mesh.vertex_count && (shape & 2); v++) s->mesh.vertices[v][2] /= 10;
        double own = INFINITY, per_cfl = INFINITY;
        for (local_index cell = 0; cell < s->mesh.cell_count; cell++) {
          const cell_geometry g = mesh_cell_geometry(&s->mesh, cell);
          own = fmin(own, step_limit_of(&s->problem, s->problem.order, 0, &g, s->materials));
          per_cfl = fmin(per_cfl, step_limit_of(&s->problem, s->problem.order, 1, &g, s->materials));
        }
        if (too_long) s->problem.cfl = 1.6 * own / per_cfl;
        cr_expect_eq(noise_decays(s, 400), !too_long, "order %d, shape %d, %d", order, shape, too_long);
      }
    }
  }
}

static void cliff(const void *context, local_index cell, const double position[3], double *height) {
  (void)context;
  (void)cell;
  *height = position[0] + position[1] / 3 < 600 ? 250 : 800;
}

/* The vertices inside move by up to a third of an edge, as far as no cell turns over. That leaves slivers. */
static void crumple(mesh *m, uint64_t seed) {
  unsigned short state[3] = {(unsigned short)seed, 7, 9};
  for (local_index v = 0; v < m->vertex_count; v++) {
    double *x = m->vertices[v], before[3] = {x[0], x[1], x[2]};
    if (fmin(fmin(x[0], x[1]), x[2]) == 0 || fmax(fmax(x[0], x[1]), x[2]) == 1000) continue;
    double volumes[2][200];
    int count = 0;
    for (int moved = 0; moved < 2; moved++) {
      for (int d = 0; d < 3 && moved; d++) x[d] += 240 * (erand48(state) - 0.5);
      count = 0;
      for (local_index i = 0; i < 4 * m->cell_count; i++)
        if (m->cells[i / 4][i % 4] == v) volumes[moved][count++] = mesh_cell_signed_volume(m, i / 4);
    }
    for (int i = 0; i < count; i++)
      if (volumes[1][i] / volumes[0][i] < 0.03) memcpy(x, before, sizeof before);
  }
}

/* Each cell is rock, soft soil, water or air by lot, or the cliff parts rock from air. */
Test(waves, lose_energy_for_good_with_cliffs_slivers_and_contrasts) {
  const material kinds[] = {ROCK, {.rho = 1500, .lambda = 3.3e9, .mu = 1.5e7}, WATER, {.rho = 1.2, .lambda = 138720}};
  const box_layer layers[] = {{.group = 3, .top = 1000, .cells.size = 300},
                              {.surface = &(field){1, cliff, NULL}, .cells.size = 300}};
  const int64_t syncs = getenv("LONG_RUNS") != NULL ? 2000 : 60;
  for (int order = MIN_ORDER; order <= MAX_ORDER; order++) {
    for (int mixed = 0; mixed < 2 && is_built(order); mixed++) {
      layered_box b = cube_of(layers, 2 - mixed, BOUNDARY_FREE_SURFACE);
      scene *s = meshed_scene(&b, ROCK, order, 2, 1e4);
      if (mixed) crumple(&s->mesh, (uint64_t)order);
      for (local_index c = 0; c < s->mesh.cell_count; c++)
        s->materials[c] = kinds[mixed ? c * 7 / 3 % 4 : s->mesh.group[c]];
      s->problem.stepping.clusters = 5;
      const field noise = scene_noise(s);
      scene_start(s, &noise);
      double energy = scene_energy(s);
      for (int reading = 0; reading < 10; reading++) {
        MUST(solver_advance(s->solver, syncs / 10 * scene_sync_period(s), &err));
        cr_assert_leq(scene_energy(s), energy, "order %d, %s", order, mixed ? "mixed" : "cliff");
        energy = scene_energy(s);
      }
      cr_log_info("order %d: %d cells of quality %.3f and up, %d ticks", order, s->mesh.cell_count,
                  mesh_measure_quality(NULL, &s->mesh, NULL).worst, (int)solver_describe(s->solver).tick);
      scene_destroy(s);
    }
  }
}

/* Of sound after ten periods, in a periodic cube of `cubes` a side that holds whole `cycles` along each axis. */
static double error_after_ten_periods(int order, int cubes, const int cycles[3], double *edge) {
  const box_layer layer = {.top = 1000, .cells.size = 1001 / M_SQRT2 / cubes};
  const layered_box b = cube_of(&layer, 1, BOUNDARY_PERIODIC);
  const double k[3] = {2e-3 * M_PI * cycles[0], 2e-3 * M_PI * cycles[1], 2e-3 * M_PI * cycles[2]};
  const double wavelength = 2 * M_PI / vector_length(k);
  *edge = 1000.0 / cubes / wavelength;
  scene *s = meshed_scene(&b, WATER, order, 1, 10 * wavelength / slowest_speed(WATER));
  moment_in_time now = {.waves = {1, {wave_along(WATER, WAVE_P, k)}}};
  const field exact = {.size = COMPONENTS, .evaluate = waves_at_moment, .context = &now};
  scene_start(s, &exact);
  scene_finish(s);
  now.time = scene_time(s);
  const double result = misfit_worst(scene_misfit(s, exact, 0, 1000));
  scene_destroy(s);
  return result;
}

Test(waves, that_count_as_resolved_are_about_two_per_cent_off) {
  static const struct {
    int cubes, cycles[3];
  } tones[] = {[3] = {8, {1, 1, 1}}, {5, {2, 1, 1}}, {5, {3, 2, 1}}, {5, {4, 3, 1}}, {5, {5, 3, 2}}};
  for (int order = 3; order <= MAX_ORDER; order++) {
    if (!is_built(order)) continue;
    double edge = 0;
    const double off = error_after_ten_periods(order, tones[order].cubes, tones[order].cycles, &edge);
    cr_log_info("order %d, edges of %.2f wavelengths: %.1f%%", order, edge, 100 * off);
    cr_expect_float_eq(edge / resolution_edge(order, 10), 1, 0.07, "order %d", order);
    cr_expect(0.002 < off && off < 0.022, "order %d", order);
  }
}
